"""Gradients of sparse times dense. Imported only once a tensor asks for one."""

from typing import Any

import torch

from ._contexts import Backend
from ._matrix import Matrix
from ._products import sddmm, times_dense

_TRANSPOSES, _CONJUGATES = 1, 2


def differentiable_product(a: Matrix, x: Any, op: int, backend: Backend, threads: int | None) -> Any:
    if not isinstance(x, torch.Tensor):
        raise TypeError(
            f"riffle: the matrix requires a gradient, so x must be a tensor, not {type(x).__name__}"
        )
    # Taken anew for each product, since a backward pass frees the graph that leads to them.
    values = a.source
    if values is not None and values.layout != torch.strided:
        values = values.to_sparse_csr().values()
    return _Product.apply(values, x, a, op, backend, threads)


def _as_gradient_of(gradient: Any, tensor: Any) -> Any:
    return gradient if tensor.is_complex() else gradient.real


class _Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(
        ctx: Any, values: Any, x: Any, a: Matrix, op: int, backend: Backend, threads: int | None
    ) -> Any:
        ctx.save_for_backward(values, x)
        ctx.call = (a if values is None else a.with_values(values.detach()), op, backend, threads)
        return times_dense(ctx.call[0], x, op, None, backend, threads)

    @staticmethod
    def backward(ctx: Any, g: Any) -> tuple[Any, ...]:
        if torch.is_grad_enabled():
            raise NotImplementedError("riffle: products have no second derivatives")
        values, x = ctx.saved_tensors
        a, op, backend, threads = ctx.call
        of_values = of_x = None
        if ctx.needs_input_grad[0]:
            left, right = (t if t.ndim == 2 else t[:, None] for t in (g, x.conj()))
            if op & _TRANSPOSES:
                left, right = right, left
            of_values = sddmm(a, left, right, backend=backend, threads=threads)
            of_values = _as_gradient_of(of_values.conj_physical() if op & _CONJUGATES else of_values, values)
        if ctx.needs_input_grad[1]:
            adjoint = op ^ (_TRANSPOSES | _CONJUGATES)
            of_x = _as_gradient_of(times_dense(a, g, adjoint, None, backend, threads), x)
        return of_values, of_x, None, None, None, None
