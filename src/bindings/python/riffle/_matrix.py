"""A compiled matrix with the library that it came from, and the way in and out."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from . import _core
from ._contexts import Backend, context_for
from ._kinds import Kind, dense_kind, sparse_kind
from ._types import Types, choose, integers


class Matrix:
    """`csr_array` without its operators. `source` is the tensor that gradients flow to, if there is one."""

    __slots__ = ("handle", "kind", "shape", "source", "types")
    handle: _core.Matrix
    kind: Kind
    shape: tuple[int, int]
    source: Any
    types: Types

    def __init__(self, a: Any, *, backend: Backend = None, threads: int | None = None) -> None:
        if isinstance(a, Matrix):
            self._set(a.handle, a.kind, a.types, a.source)
            return
        kind = sparse_kind(a)
        if kind is None:
            raise TypeError(
                f"riffle: needs a SciPy, CuPy or PyTorch sparse matrix but got {type(a).__name__}"
            )
        if a.ndim != 2:
            raise ValueError(f"riffle: a sparse matrix must have 2 dimensions but has {a.ndim}")
        self._wrap(context_for(kind, backend, threads), kind, a.shape, kind.csr_arrays(a), None)
        self.source = a if getattr(a, "requires_grad", False) else None

    def _set(self, handle: _core.Matrix, kind: Kind, types: Types, source: Any = None) -> Self:
        self.handle, self.kind, self.types, self.source = handle, kind, types, source
        self.shape = handle.shape
        return self

    def _wrap(self, context: _core.Context, kind: Kind, shape: Any, arrays: Any, types: Types | None) -> Self:
        offsets, columns, values = arrays
        if types is None:
            given = Types(kind.dtype(values), kind.dtype(offsets), kind.dtype(columns))
            types = choose(given, len(columns), max(shape))
        offsets, columns = integers(kind, offsets, types.offset), integers(kind, columns, types.column)
        values = kind.readable(values, types.value)
        return self._set(_core.csr_matrix(context, shape[0], shape[1], offsets, columns, values), kind, types)

    @classmethod
    def of_arrays(cls, kind: Kind, shape: Any, arrays: Any, types: Types | None = None) -> Self:
        return cls.__new__(cls)._wrap(context_for(kind), kind, shape, arrays, types)

    @property
    def dtype(self) -> Any:
        """The NumPy type of the values."""
        return self.types.value

    @property
    def nnz(self) -> int:
        """The number of stored entries."""
        return self.handle.nnz

    def derived(self, handle: _core.Matrix, types: Types | None = None) -> Self:
        """A result of the same class and library, and by default of the same types."""
        return self.__new__(type(self))._set(handle, self.kind, types or self.types)

    def arrays(self) -> list[Any]:
        """The row offsets, columns and values, with no copy. The first two must not be changed."""
        return [self.kind.adopt(array) for array in self.handle.arrays()]

    def with_values(self, values: Any) -> Self:
        """The same pattern, as plans know it, over other values, with no copy if they have its type."""
        kind = dense_kind(values)
        values = kind.asarray(values)
        if not np.can_cast(kind.dtype(values), self.dtype, "same_kind"):
            raise TypeError(
                f"with_values: the matrix is of {self.dtype} but values is of {kind.dtype(values)}"
            )
        stored = kind.readable(values, self.dtype)
        result = self.derived(_core.with_values(context_for(self.kind), self.handle, stored))
        result.source = values if getattr(values, "requires_grad", False) else None
        return result

    def retyped(self, types: Types) -> Self:
        return self if types == self.types else self.of_arrays(self.kind, self.shape, self.arrays(), types)

    def wants_gradient(self) -> bool:
        return self.source is not None and dense_kind(self.source).wants_gradient(self.source)


def is_sparse(a: Any) -> bool:
    return isinstance(a, Matrix) or sparse_kind(a) is not None


def wrapped(a: Any, backend: Backend, threads: int | None) -> Matrix:
    return a if isinstance(a, Matrix) else Matrix(a, backend=backend, threads=threads)


def _refuse_gradient() -> None:
    raise NotImplementedError(
        "riffle: only spmv, spmm and @ by a dense tensor have gradients; detach() the input"
    )


def operands(
    given: Sequence[Any], backend: Backend, threads: int | None, *dtypes: Any
) -> tuple[_core.Context, list[Matrix]]:
    """A call's context, and its sparse arguments in one set of types, which also holds `dtypes`."""
    matrices = [wrapped(a, backend, threads) for a in given]
    types = matrices[0].types
    alike = True
    for a in matrices:
        if a.source is not None and a.wants_gradient():
            _refuse_gradient()
        if a.kind.on_gpu != matrices[0].kind.on_gpu:
            raise ValueError("riffle: one matrix is on the GPU and another on the CPU")
        alike = alike and a.types == types
    if not alike or (dtypes and np.result_type(types.value, *dtypes) != types.value):
        common = Types(
            np.result_type(*(a.dtype for a in matrices), *dtypes),
            np.result_type(*(a.types.offset for a in matrices)),
            np.result_type(*(a.types.column for a in matrices)),
        )
        types = choose(common, max(a.nnz for a in matrices), max(max(a.shape) for a in matrices))
        matrices = [a.retyped(types) for a in matrices]
    return context_for(matrices[0].kind, backend, threads), matrices


def operand(a: Any, backend: Backend, threads: int | None, *dtypes: Any) -> tuple[_core.Context, Matrix]:
    """The same for one argument. On a small matrix, `operands` takes as long as the kernel."""
    if isinstance(a, Matrix) and a.source is None and not dtypes:
        return context_for(a.kind, backend, threads), a
    context, (matrix,) = operands((a,), backend, threads, *dtypes)
    return context, matrix


def dense_operand(x: Any) -> tuple[Kind, Any]:
    """A dense argument of a call that has no gradient."""
    kind = dense_kind(x)
    x = kind.asarray(x)
    if kind.wants_gradient(x):
        _refuse_gradient()
    return kind, x


def index_list(a: Matrix, indices: Any) -> Any:
    """Row or column numbers, in the matrix's memory and index type."""
    return integers(a.kind, a.kind.asarray(indices), a.types.column)


def mask_for(a: Matrix, mask: Any, backend: Backend, threads: int | None) -> Matrix:
    """A matrix with the pattern of `mask` and the index types of `a`. Its values mean nothing."""
    matrix = wrapped(mask, backend, threads)
    if matrix.types[1:] == a.types[1:]:
        return matrix
    offsets, columns, _ = matrix.arrays()
    unread = matrix.kind.empty(matrix.nnz, a.dtype)
    return Matrix.of_arrays(matrix.kind, matrix.shape, (offsets, columns, unread), a.types)


def in_library(kind: Kind, handle: _core.Matrix) -> Any:
    """A sparse result as a CSR matrix of this library."""
    offsets, columns, values = map(kind.adopt, handle.arrays())
    if handle.shares_pattern:  # SciPy sorts and prunes in place, which must not reach the other matrix.
        offsets, columns = kind.copy(offsets), kind.copy(columns)
    return kind.csr(handle.shape, offsets, columns, values)


def like(given: Any, a: Matrix, handle: _core.Matrix, types: Types | None = None) -> Any:
    """A sparse result in the class of the argument `given`, which was wrapped as `a`."""
    return a.derived(handle, types) if isinstance(given, Matrix) else in_library(a.kind, handle)
