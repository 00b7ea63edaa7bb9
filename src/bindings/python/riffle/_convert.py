"""To and from dense arrays and blocks, one-hot coding, and changes of type."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._contexts import Backend, context_for
from ._kinds import SCIPY
from ._matrix import dense_operand, in_library, like, operand
from ._types import Types, choose, codes, integers


class BlockCsrMatrix(NamedTuple):
    """Block CSR. `shape` counts elements, and `values` has the shape (blocks, block rows, block columns)."""

    shape: tuple[int, int]
    row_offsets: Any
    columns: Any
    values: Any


def from_dense(x: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The elements of a dense matrix that are not zero, as CSR of its library. NaNs stay."""
    kind, x = dense_operand(x)
    types = choose(Types(kind.dtype(x), kind.index, kind.index), math.prod(x.shape), max(x.shape, default=0))
    context = context_for(kind, backend, threads)
    return in_library(kind, _core.from_dense(context, kind.readable(x, types.value), codes(types)))


def to_dense(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The matrix as a dense array."""
    context, matrix = operand(a, backend, threads)
    result = matrix.kind.empty(matrix.shape, matrix.types.value)
    _core.to_dense(context, matrix.handle, result)
    return result


def one_hot(
    table: Any,
    categories: Sequence[int],
    dtype: Any = "float64",
    *,
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """CSR of the table's library, with categories[j] columns for its column j, whose numbers count from 0."""
    kind, table = dense_operand(table)
    counts = integers(SCIPY, np.asarray(categories), np.dtype("int64")).tolist()
    types = choose(
        Types(np.dtype(dtype), kind.index, kind.index),
        math.prod(table.shape),
        max((sum(counts), *table.shape)),
    )
    context = context_for(kind, backend, threads)
    return in_library(kind, _core.one_hot(context, integers(kind, table, types.column), counts, codes(types)))


def to_blocks(
    a: Any, block_size: tuple[int, int], *, backend: Backend = None, threads: int | None = None
) -> BlockCsrMatrix:
    """The blocks that hold an entry, filled up with zeros. The block size must divide the shape."""
    rows, cols = block_size
    context, matrix = operand(a, backend, threads)
    offsets, columns, values = map(matrix.kind.adopt, _core.to_blocks(context, matrix.handle, rows, cols))
    return BlockCsrMatrix(matrix.shape, offsets, columns, values.reshape(len(columns), rows, cols))


def from_blocks(a: BlockCsrMatrix, *, backend: Backend = None, threads: int | None = None) -> Any:
    """CSR of the values' library. Every value of every block becomes an entry, zeros too."""
    if not isinstance(a, BlockCsrMatrix):
        raise TypeError(f"from_blocks: needs a riffle.BlockCsrMatrix but got {type(a).__name__}")
    kind, values = dense_operand(a.values)
    if values.ndim != 3:
        raise ValueError(f"from_blocks: values has {values.ndim} dimensions but must have 3")
    (height, width), (_, rows, cols) = a.shape, values.shape
    if rows == 0 or cols == 0 or height % rows or width % cols:
        raise ValueError(
            f"from_blocks: a is {height} by {width}, which blocks of {rows} by {cols} do not divide"
        )
    offsets, columns = kind.asarray(a.row_offsets), kind.asarray(a.columns)
    types = choose(Types(*map(kind.dtype, (values, offsets, columns))), math.prod(values.shape), max(a.shape))
    context = context_for(kind, backend, threads)
    offsets, columns = integers(kind, offsets, types.offset), integers(kind, columns, types.column)
    blocks = _core.csr_pattern(context, height // rows, width // cols, offsets, columns)
    return in_library(
        kind, _core.from_blocks(context, blocks, rows, cols, kind.readable(values.reshape(-1), types.value))
    )


def convert_values(a: Any, dtype: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The same pattern with values of another compiled type. No finite value may become infinite."""
    context, matrix = operand(a, backend, threads)
    types = matrix.types._replace(value=np.dtype(dtype))
    return like(a, matrix, _core.convert_values(context, matrix.handle, codes(types)[0]), types)


def convert(
    a: Any, value: Any, offset: Any, index: Any, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """A copy with these types, one of `compiled_types()`. Every value and size must fit."""
    context, matrix = operand(a, backend, threads)
    types = Types(np.dtype(value), np.dtype(offset), np.dtype(index))
    return like(a, matrix, _core.convert(context, matrix.handle, codes(types)), types)
