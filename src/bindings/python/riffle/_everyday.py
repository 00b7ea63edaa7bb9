"""Element-wise functions, statistics, joining and selecting."""

import numbers
from collections.abc import Sequence
from typing import Any

from . import _core
from ._contexts import Backend
from ._matrix import dense_operand, index_list, is_sparse, like, operands
from ._types import check_name


def _member(argument: str, name: str, names: Any) -> Any:
    return names[check_name(argument, name, names.__members__)]


def elementwise(
    function: str, a: Any, b: Any = None, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """function(a), such as "abs", or function(a, b), such as "multiply". It must keep zeros zero.

    `b` is a number, a sparse matrix, or a dense array that broadcasts to a's shape.
    """
    if b is None:
        context, (left,) = operands((a,), backend, threads)
        return like(a, left, _core.unary(context, left.handle, _member("function", function, _core.Unary)))
    binary = _member("function", function, _core.Binary)
    if isinstance(b, numbers.Complex):
        context, (left,) = operands((a,), backend, threads, b)
        return like(a, left, _core.with_number(context, left.handle, binary, complex(b)))
    if is_sparse(b):
        context, (left, right) = operands((a, b), backend, threads)
        return like(a, left, _core.with_sparse(context, left.handle, binary, right.handle))
    kind, b = dense_operand(b)
    context, (left,) = operands((a,), backend, threads, kind.dtype(b))
    dense = kind.library.broadcast_to(kind.readable(b, left.dtype), left.shape)
    return like(a, left, _core.with_dense(context, left.handle, binary, dense))


def drop_small(a: Any, tolerance: float, *, backend: Backend = None, threads: int | None = None) -> Any:
    """`a` without the entries whose magnitude is at most `tolerance`. NaNs stay."""
    context, (matrix,) = operands((a,), backend, threads)
    return like(a, matrix, _core.drop_small(context, matrix.handle, tolerance))


def drop_zeros(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """`a` without its stored zeros."""
    return drop_small(a, 0.0, backend=backend, threads=threads)


def summarize(
    a: Any, statistic: str, per: str = "matrix", *, backend: Backend = None, threads: int | None = None
) -> Any:
    """A statistic, such as "sum", of each "row", each "column" or the "matrix". Absent entries are zeros."""
    chosen, over = _member("statistic", statistic, _core.Statistic), _member("per", per, _core.Per)
    context, (matrix,) = operands((a,), backend, threads)
    rows, cols = matrix.shape
    result = matrix.kind.empty({"row": rows, "column": cols, "matrix": 1}[per], matrix.dtype)
    _core.summarize(context, matrix.handle, chosen, over, result)
    return result[0] if per == "matrix" else result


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
    context, (matrix,) = operands((a,), backend, threads)
    return like(a, matrix, _core.reshape(context, matrix.handle, rows, cols))


def select_rows(a: Any, rows: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The listed rows, in the list's order and with its repeats."""
    context, (matrix,) = operands((a,), backend, threads)
    return like(a, matrix, _core.select_rows(context, matrix.handle, index_list(matrix, rows)))


def select_columns(a: Any, columns: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The listed columns, in the list's order and with its repeats."""
    context, (matrix,) = operands((a,), backend, threads)
    return like(a, matrix, _core.select_columns(context, matrix.handle, index_list(matrix, columns)))


def upper_triangle(a: Any, k: int = 0, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The entries from diagonal k up."""
    context, (matrix,) = operands((a,), backend, threads)
    return like(a, matrix, _core.upper_triangle(context, matrix.handle, k))


def lower_triangle(a: Any, k: int = 0, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The entries from diagonal k down."""
    context, (matrix,) = operands((a,), backend, threads)
    return like(a, matrix, _core.lower_triangle(context, matrix.handle, k))


def diagonal(a: Any, k: int = 0, *, backend: Backend = None, threads: int | None = None) -> Any:
    """Diagonal k as a vector."""
    context, (matrix,) = operands((a,), backend, threads)
    rows, cols = matrix.shape
    result = matrix.kind.empty(max(0, min(rows + min(k, 0), cols - max(k, 0))), matrix.dtype)
    _core.diagonal(context, matrix.handle, k, result)
    return result


def to_dense(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The matrix as a dense array."""
    context, (matrix,) = operands((a,), backend, threads)
    result = matrix.kind.empty(matrix.shape, matrix.dtype)
    _core.to_dense(context, matrix.handle, result)
    return result
