"""Products, sums and transposes."""

from typing import Any

from . import _core
from ._contexts import Backend, context_for
from ._kinds import dense_kind
from ._matrix import dense_operand, like, mask_for, operand, operands, wrapped
from ._types import op_code


def spgemm(
    a: Any,
    b: Any,
    *,
    op_a: str = "none",
    op_b: str = "none",
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """op_a(a) op_b(b). An op is "none", "transpose", "conjugate" or "conjugate_transpose"."""
    context, (left, right) = operands((a, b), backend, threads)
    return like(a, left, _core.spgemm(context, left.handle, right.handle, op_code(op_a), op_code(op_b)))


def masked_spgemm(
    a: Any,
    b: Any,
    mask: Any,
    *,
    op_a: str = "none",
    op_b: str = "none",
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """op_a(a) op_b(b) at the entries that `mask` stores. One that no product reaches is a stored zero."""
    context, (left, right) = operands((a, b), backend, threads)
    pattern = mask_for(left, mask, backend, threads).handle
    return like(
        a,
        left,
        _core.masked_spgemm(context, left.handle, right.handle, pattern, op_code(op_a), op_code(op_b)),
    )


def add(
    a: Any,
    b: Any,
    *,
    alpha: complex = 1,
    beta: complex = 1,
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """alpha a + beta b. Entries that cancel stay, as stored zeros."""
    context, (left, right) = operands((a, b), backend, threads, alpha, beta)
    return like(a, left, _core.add(context, left.handle, right.handle, complex(alpha), complex(beta)))


def transpose(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The transpose, as CSR."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.transpose(context, matrix.handle, op_code("transpose")))


def conjugate_transpose(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """The conjugate transpose, as CSR."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.transpose(context, matrix.handle, op_code("conjugate_transpose")))


def canonicalize(a: Any, *, backend: Backend = None, threads: int | None = None) -> Any:
    """A copy with sorted rows and summed duplicates."""
    context, matrix = operand(a, backend, threads)
    return like(a, matrix, _core.canonicalize(context, matrix.handle))


def spmv(a: Any, x: Any, *, op: str = "none", backend: Backend = None, threads: int | None = None) -> Any:
    """op(a) x for a vector x, as an array of x's library. Differentiable in PyTorch."""
    return times_dense(a, x, op_code(op), 1, backend, threads)


def spmm(a: Any, x: Any, *, op: str = "none", backend: Backend = None, threads: int | None = None) -> Any:
    """op(a) x for a dense matrix x, as an array of x's library. Differentiable in PyTorch."""
    return times_dense(a, x, op_code(op), 2, backend, threads)


def times_dense(
    a: Any, x: Any, op: int, rank: int | None, backend: Backend = None, threads: int | None = None
) -> Any:
    """SpMV or SpMM. With no `rank`, x decides."""
    matrix = wrapped(a, backend, threads)
    kind = dense_kind(x)
    x = kind.asarray(x)
    if x.ndim not in ((rank,) if rank else (1, 2)):
        raise ValueError(f"riffle: x has {x.ndim} dimensions but must have {rank or '1 or 2'}")
    if kind.wants_gradient(x) or matrix.wants_gradient():
        from ._autograd import differentiable_product

        return differentiable_product(matrix, x, op, backend, threads)
    dtype = matrix.types.value
    if kind.dtype(x) != dtype:
        _, matrix = operand(matrix, backend, threads, kind.dtype(x))
        dtype = matrix.types.value
    y = kind.empty((matrix.shape[op & 1], *x.shape[1:]), dtype)
    product = _core.spmv if x.ndim == 1 else _core.spmm
    product(context_for(matrix.kind, backend, threads), matrix.handle, op, kind.readable(x, dtype), y)
    return y


def sddmm(
    pattern: Any,
    g: Any,
    x: Any,
    *,
    op: str = "transpose",
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """The values of g op(x) at the stored entries of `pattern`, in their order."""
    (g_kind, g), (x_kind, x) = dense_operand(g), dense_operand(x)
    context, a = operand(pattern, backend, threads, g_kind.dtype(g), x_kind.dtype(x))
    values = g_kind.empty(a.nnz, a.dtype)
    _core.sddmm(
        context, a.handle, g_kind.readable(g, a.dtype), x_kind.readable(x, a.dtype), op_code(op), values
    )
    return values
