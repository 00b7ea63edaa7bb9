"""Functions of each element, and dropping entries."""

import numbers
from typing import Any

from . import _core
from ._contexts import Backend
from ._matrix import dense_operand, is_sparse, like, operand, operands
from ._types import member


def elementwise(
    function: str, a: Any, b: Any = None, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """function(a), such as "abs", or function(a, b), such as "multiply". It must keep zeros zero.

    `b` is a number, a sparse matrix, or a dense array that broadcasts to a's shape.
    """
    if b is None:
        context, left = operand(a, backend, threads)
        return like(a, left, _core.unary(context, left.handle, member("function", function, _core.Unary)))
    binary = member("function", function, _core.Binary)
    if isinstance(b, numbers.Complex):
        context, left = operand(a, backend, threads, b)
        return like(a, left, _core.with_number(context, left.handle, binary, complex(b)))
    if is_sparse(b):
        context, (left, right) = operands((a, b), backend, threads)
        return like(a, left, _core.with_sparse(context, left.handle, binary, right.handle))
    kind, b = dense_operand(b)
    context, left = operand(a, backend, threads, kind.dtype(b))
    dense = kind.library.broadcast_to(kind.readable(b, left.dtype), left.shape)
    return like(a, left, _core.with_dense(context, left.handle, binary, dense))


def scale(alpha: complex, a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """alpha a."""
    if not isinstance(alpha, numbers.Complex):
        raise TypeError(f"scale: alpha must be a number but is a {type(alpha).__name__}")
    return elementwise("multiply", a, alpha, backend=backend, threads=threads)


def _with_vector(function: Any, a: Any, x: Any, backend: Backend, threads: int | None) -> Any:
    kind, x = dense_operand(x)
    context, matrix = operand(a, backend, threads, kind.dtype(x))
    return like(a, matrix, function(context, matrix.handle, kind.readable(x, matrix.dtype)))


def scale_rows(a: Any, x: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """Row i times x[i]."""
    return _with_vector(_core.scale_rows, a, x, backend, threads)


def scale_columns(a: Any, x: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """Column j times x[j]."""
    return _with_vector(_core.scale_columns, a, x, backend, threads)


def divide_rows(a: Any, x: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """Row i divided by x[i]. Absent entries stay absent."""
    return _with_vector(_core.divide_rows, a, x, backend, threads)


def divide_columns(a: Any, x: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """Column j divided by x[j]. Absent entries stay absent."""
    return _with_vector(_core.divide_columns, a, x, backend, threads)


def add_to_dense(
    alpha: complex, a: Any, y: Any, *, backend: Backend = None, threads: int | None = None
) -> None:
    """y += alpha a, in place. The type of the array y must hold alpha a."""
    if not hasattr(y, "__dlpack__"):
        raise TypeError(f"add_to_dense: y must be an array but is a {type(y).__name__}")
    kind, y = dense_operand(y)
    context, matrix = operand(a, backend, threads, alpha, kind.dtype(y))
    if kind.dtype(y) != matrix.dtype:
        raise TypeError(f"add_to_dense: the sum is of {matrix.dtype} but y is of {kind.dtype(y)}")
    _core.add_to_dense(context, complex(alpha), matrix.handle, kind.writable(y))


def drop(
    a: Any, comparison: str, threshold: complex, *, backend: Backend = None, threads: int | None = None
) -> Any:
    """`a` without the entries for which a comparison with `threshold`, such as "less", holds."""
    chosen = member("comparison", comparison, _core.Binary)
    context, matrix = operand(a, backend, threads, threshold)
    return like(a, matrix, _core.drop(context, matrix.handle, chosen, complex(threshold)))


def drop_small(a: Any, tolerance: float, *, backend: Backend = None, threads: int | None = None) -> Any:
    """`a` without the entries whose magnitude is at most `tolerance`. NaNs stay."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.drop_small(context, matrix.handle, tolerance))


def drop_zeros(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """`a` without its stored zeros."""
    return drop_small(a, 0.0, backend=backend, threads=threads)
