"""Boundary conditions. A result keeps its input's pattern, so a diagonal that is set must be stored."""

from typing import Any

from . import _core
from ._contexts import Backend
from ._matrix import index_list, like, operand


def _zero(function: Any, a: Any, lines: Any, diagonal: complex, backend: Backend, threads: int | None) -> Any:
    context, matrix = operand(a, backend, threads, diagonal)
    return like(a, matrix, function(context, matrix.handle, index_list(matrix, lines), complex(diagonal)))


def zero_rows(
    a: Any, rows: Any, diagonal: complex, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """`a` with zeros in the listed rows and `diagonal` on their diagonal, which must be stored or zero."""
    return _zero(_core.zero_rows, a, rows, diagonal, backend, threads)


def zero_columns(
    a: Any, columns: Any, diagonal: complex, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """As `zero_rows`, for columns."""
    return _zero(_core.zero_columns, a, columns, diagonal, backend, threads)


def zero_rows_and_columns(
    a: Any, rows: Any, diagonal: complex, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """As `zero_rows`, for the rows and the columns of a square matrix."""
    return _zero(_core.zero_rows_and_columns, a, rows, diagonal, backend, threads)


def shift_diagonal(a: Any, shift: complex, *, backend: Backend = None, threads: int | None = None) -> Any:
    """a + shift I. The whole diagonal must be stored."""
    context, matrix = operand(a, backend, threads, shift)
    return like(a, matrix, _core.shift_diagonal(context, matrix.handle, complex(shift)))
