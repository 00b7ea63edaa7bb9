"""Plans: the analysis of an operation, kept for repeated runs on one pattern."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._contexts import Backend, context_for
from ._csr_array import csr_array
from ._matrix import Matrix, dense_operand, mask_for, operands, wrapped
from ._types import op_code


class _Plan:
    """Runs on the backend that it was made for, and on the stream that is current at the run."""

    def __init__(
        self, make: Any, given: Sequence[Any], options: Sequence[Any], backend: Backend, threads: int | None
    ) -> None:
        self._backend, self._threads = backend, threads
        context, matrices = self._operands(given)
        self._first = matrices[0]
        self._handle: _core.Plan = make(context, *(a.handle for a in matrices), *options)

    def _operands(self, given: Sequence[Any]) -> tuple[_core.Context, list[Matrix]]:
        # Wrapping or converting a matrix here would give it a new pattern, which the plan would refuse.
        if not all(isinstance(a, csr_array) and a.types == given[0].types for a in given):
            raise TypeError("riffle: a plan takes riffle.csr_array matrices, all of the same types")
        return operands(given, self._backend, self._threads)

    def _sparse_result(self, run: Any, given: Sequence[Any], *options: complex) -> Any:
        context, matrices = self._operands(given)
        a = matrices[0]
        values = a.kind.empty(self._handle.nnz, a.dtype)
        run(context, self._handle, *(matrix.handle for matrix in matrices), *options, values)
        return a.derived(self._handle.with_values(context, values))


class SpgemmPlan(_Plan):
    """Made by `spgemm_plan` and `masked_spgemm_plan`."""

    def run(self, a: csr_array, b: csr_array) -> Any:
        """The product of matrices with the planned patterns."""
        return self._sparse_result(_core.spgemm_run, (a, b))


class AddPlan(_Plan):
    """Made by `add_plan`."""

    def run(self, a: csr_array, b: csr_array, *, alpha: complex = 1, beta: complex = 1) -> Any:
        """alpha a + beta b, for matrices with the planned patterns."""
        return self._sparse_result(_core.add_run, (a, b), complex(alpha), complex(beta))


class TransposePlan(_Plan):
    """Made by `transpose_plan`."""

    def run(self, a: csr_array) -> Any:
        """The transpose of a matrix with the planned pattern."""
        return self._sparse_result(_core.transpose_run, (a,), op_code("transpose"))


class DenseProductPlan(_Plan):
    """Made by `spmv_plan` and `spmm_plan`. It holds a copy of the matrix's values."""

    def __init__(
        self, make: Any, run: Any, a: csr_array, op: int, backend: Backend, threads: int | None
    ) -> None:
        super().__init__(make, (a,), (op,), backend, threads)
        self._run, self._rows = run, a.shape[op & 1]

    def update(self, a: csr_array) -> None:
        """Copies the values of a matrix with the planned pattern."""
        context, (matrix,) = self._operands((a,))
        _core.plan_update(context, self._handle, matrix.handle)

    def run(self, x: Any) -> Any:
        """op(a) x, with the values last copied."""
        kind, x = dense_operand(x)
        dtype = self._first.dtype
        if not np.can_cast(kind.dtype(x), dtype):
            raise TypeError(f"riffle: the plan is for {dtype} but x is of {kind.dtype(x)}")
        y = kind.empty((self._rows, *x.shape[1:]), dtype)
        context = context_for(self._first.kind, self._backend, self._threads)
        self._run(context, self._handle, kind.readable(x, dtype), y)
        return y


def spgemm_plan(
    a: csr_array,
    b: csr_array,
    *,
    op_a: str = "none",
    op_b: str = "none",
    backend: Backend = None,
    threads: int | None = None,
) -> SpgemmPlan:
    """Plans op_a(a) op_b(b)."""
    return SpgemmPlan(_core.spgemm_plan, (a, b), (op_code(op_a), op_code(op_b)), backend, threads)


def masked_spgemm_plan(
    a: csr_array,
    b: csr_array,
    mask: Any,
    *,
    op_a: str = "none",
    op_b: str = "none",
    backend: Backend = None,
    threads: int | None = None,
) -> SpgemmPlan:
    """Plans op_a(a) op_b(b) at the entries that `mask` stores."""
    pattern = mask_for(wrapped(a, backend, threads), mask, backend, threads).handle
    return SpgemmPlan(
        _core.masked_spgemm_plan, (a, b), (pattern, op_code(op_a), op_code(op_b)), backend, threads
    )


def add_plan(a: csr_array, b: csr_array, *, backend: Backend = None, threads: int | None = None) -> AddPlan:
    """Plans the sum of a and b."""
    return AddPlan(_core.add_plan, (a, b), (), backend, threads)


def transpose_plan(a: csr_array, *, backend: Backend = None, threads: int | None = None) -> TransposePlan:
    """Plans the transpose of a."""
    return TransposePlan(_core.transpose_plan, (a,), (), backend, threads)


def spmv_plan(
    a: csr_array, *, op: str = "none", backend: Backend = None, threads: int | None = None
) -> DenseProductPlan:
    """Plans op(a) times vectors."""
    return DenseProductPlan(_core.spmv_plan, _core.spmv_run, a, op_code(op), backend, threads)


def spmm_plan(
    a: csr_array, *, op: str = "none", backend: Backend = None, threads: int | None = None
) -> DenseProductPlan:
    """Plans op(a) times dense matrices."""
    return DenseProductPlan(_core.spmm_plan, _core.spmm_run, a, op_code(op), backend, threads)
