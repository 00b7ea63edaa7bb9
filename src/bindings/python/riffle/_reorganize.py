"""Joining, reshaping and selecting."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._contexts import Backend
from ._matrix import index_list, like, operand, operands, wrapped
from ._types import integers, member


def _stack(join: Any, parts: Sequence[Any], backend: Backend, threads: int | None) -> Any:
    if len(parts) == 0:
        raise ValueError(f"{join.__name__}: needs at least one part but has 0")
    context, matrices = operands(parts, backend, threads)
    return like(parts[0], matrices[0], join(context, [part.handle for part in matrices]))


def vstack(parts: Sequence[Any], *, backend: Backend = None, threads: int | None = None) -> Any:
    """The matrices on top of each other."""
    return _stack(_core.vstack, parts, backend, threads)


def hstack(parts: Sequence[Any], *, backend: Backend = None, threads: int | None = None) -> Any:
    """The matrices side by side."""
    return _stack(_core.hstack, parts, backend, threads)


def reshape(a: Any, rows: int, cols: int, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The same elements, row after row, in another shape."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.reshape(context, matrix.handle, rows, cols))


def select_rows(a: Any, rows: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The listed rows, in the list's order and with its repeats."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.select_rows(context, matrix.handle, index_list(matrix, rows)))


def select_columns(a: Any, columns: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The listed columns, in the list's order and with its repeats."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.select_columns(context, matrix.handle, index_list(matrix, columns)))


def row_order(
    a: Any, keys: Any, order: str = "ascending", *, backend: Backend = None, threads: int | None = None
) -> Any:
    """The list of rows that puts them in the stable "ascending" or "descending" order of their real keys."""
    chosen = member("order", order, _core.SortOrder)
    context, matrix = operand(a, backend, threads)
    kind = matrix.kind
    keys = kind.asarray(keys)
    dtype = np.promote_types(kind.dtype(keys), "float32" if kind.dtype(keys).kind == "f" else "int32")
    # NumPy promotes uint64 to float64, which would round the keys.
    keys = (
        integers(kind, keys, np.dtype("int64"))
        if kind.dtype(keys) == np.uint64
        else kind.readable(keys, dtype)
    )
    return kind.adopt(_core.row_order(context, matrix.handle, keys, chosen))


def sort_rows(
    a: Any, keys: Any, order: str = "ascending", *, backend: Backend = None, threads: int | None = None
) -> Any:
    """The rows in the order that `row_order` gives."""
    matrix = wrapped(a, backend, threads)
    rows = row_order(matrix, keys, order, backend=backend, threads=threads)
    return like(a, matrix, select_rows(matrix, rows, backend=backend, threads=threads).handle)


def upper_triangle(a: Any, k: int = 0, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The entries from diagonal k up."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.upper_triangle(context, matrix.handle, k))


def lower_triangle(a: Any, k: int = 0, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The entries from diagonal k down."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.lower_triangle(context, matrix.handle, k))


def diagonal(a: Any, k: int = 0, *, backend: Backend = None, threads: int | None = None) -> Any:
    """Diagonal k as a vector."""
    context, matrix = operand(a, backend, threads)
    rows, cols = matrix.shape
    size = min(rows + k, cols) if k < 0 else min(rows, cols - k)
    result = matrix.kind.empty(max(0, size), matrix.types.value)
    _core.diagonal(context, matrix.handle, k, result)
    return result
