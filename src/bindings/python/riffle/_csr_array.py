"""A wrapped matrix with SciPy's spelling."""

import numbers
from typing import Any

import numpy as np

from . import _convert, _elementwise, _products, _reorganize, _statistics
from ._kinds import SCIPY, dense_kind
from ._matrix import Matrix, is_sparse
from ._types import op_code

_PER_AXIS = {None: "matrix", 0: "column", 1: "row", -2: "column", -1: "row"}


def _positions(key: Any, size: int) -> Any:
    """The rows or columns that a slice, a list of numbers or a mask selects."""
    if isinstance(key, slice):
        return np.arange(*key.indices(size))
    kind = dense_kind(key)
    key = kind.to_numpy(kind.asarray(key))
    if key.ndim != 1:
        raise IndexError("csr_array: an index must be a slice or a list; write a[[i]] for one row")
    if key.dtype == bool:
        if len(key) != size:
            raise IndexError(f"csr_array: a mask has {len(key)} elements but the axis has {size}")
        return np.flatnonzero(key)
    if len(key) and (key.dtype.kind not in "iu" or not -size <= int(key.min()) <= int(key.max()) < size):
        raise IndexError(f"csr_array: indices must be integers from {-size} to {size - 1}")
    return key.astype(np.int64) % max(size, 1)


class csr_array(Matrix):
    """A SciPy, CuPy or PyTorch sparse matrix, validated once and shared with no copy.

    Its values may change afterwards, but not its row offsets or columns.
    """

    __slots__ = ()
    __array_ufunc__ = None  # Makes NumPy leave x @ a and x * a to this class.
    ndim = 2

    def __repr__(self) -> str:
        return f"<riffle.csr_array of {self.dtype}, {self.shape[0]} by {self.shape[1]}, {self.nnz} entries>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.kind.csr(self.shape, *self.arrays()),)

    def __matmul__(self, other: Any) -> Any:
        if type(other) is not np.ndarray and is_sparse(other):
            return _products.spgemm(self, other)
        return _products.times_dense(self, other, 0, None)

    def __rmatmul__(self, other: Any) -> Any:
        if is_sparse(other):
            return csr_array(other) @ self
        x = dense_kind(other).asarray(other)
        y = _products.times_dense(self, x.T if x.ndim == 2 else x, op_code("transpose"), None)
        return y.T if y.ndim == 2 else y

    def __add__(self, other: Any) -> Any:
        return _products.add(self, other) if is_sparse(other) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return _products.add(self, other, beta=-1) if is_sparse(other) else NotImplemented

    def __rsub__(self, other: Any) -> Any:
        return _products.add(self, other, alpha=-1) if is_sparse(other) else NotImplemented

    def __mul__(self, other: Any) -> Any:
        return NotImplemented if other is None else _elementwise.elementwise("multiply", self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return NotImplemented if other is None else _elementwise.elementwise("divide", self, other)

    def __neg__(self) -> Any:
        return _elementwise.elementwise("negate", self)

    def __abs__(self) -> Any:
        return _elementwise.elementwise("abs", self)

    def __getitem__(self, key: Any) -> Any:
        """Rows, columns or both, by slices, lists or masks. At most one of the two may be a list or mask."""
        keys = key if isinstance(key, tuple) else (key,)
        if len(keys) > 2 or sum(not isinstance(part, slice) for part in keys) > 1:
            raise IndexError("csr_array: cannot pick single elements; write a[rows][:, columns] for a block")
        result = self
        for select, part, size in zip(
            (_reorganize.select_rows, _reorganize.select_columns), keys, self.shape, strict=False
        ):
            if not (isinstance(part, slice) and part == slice(None)):
                result = select(result, _positions(part, size))
        return result

    @property
    def T(self) -> Any:
        """The transpose. Unlike SciPy's, it is formed, as CSR."""
        return _products.transpose(self)

    def matvec(self, x: Any) -> Any:
        """a x, for SciPy's solvers."""
        return _products.times_dense(self, x, 0, None)

    def rmatvec(self, x: Any) -> Any:
        """The conjugate transpose times x, for SciPy's solvers."""
        return _products.times_dense(self, x, op_code("conjugate_transpose"), None)

    def _summarize(self, statistic: str, axis: int | None) -> Any:
        if axis not in _PER_AXIS:
            raise ValueError(f"{statistic}: axis is {axis} but a matrix has 2")
        return _statistics.summarize(self, statistic, _PER_AXIS[axis])

    def sum(self, axis: int | None = None) -> Any:
        """The sum of all elements, or a dense vector of the sums along an axis."""
        return self._summarize("sum", axis)

    def mean(self, axis: int | None = None) -> Any:
        """As `sum`. Absent entries count as zeros."""
        return self._summarize("mean", axis)

    def max(self, axis: int | None = None) -> Any:
        """As `sum`. Absent entries count as zeros."""
        return self._summarize("max", axis)

    def min(self, axis: int | None = None) -> Any:
        """As `sum`. Absent entries count as zeros."""
        return self._summarize("min", axis)

    def diagonal(self, k: int = 0) -> Any:
        """Diagonal k as a vector."""
        return _reorganize.diagonal(self, k)

    def reshape(self, *shape: Any) -> Any:
        """The same elements, row after row, in two dimensions. One of them may be -1."""
        sizes = shape if len(shape) != 1 or isinstance(shape[0], numbers.Integral) else tuple(shape[0])
        if len(sizes) != 2:
            raise ValueError(f"reshape: needs 2 dimensions but was given {len(sizes)}")
        rows, cols = sizes
        elements = self.shape[0] * self.shape[1]
        if rows == -1 and cols > 0:
            rows = elements // cols
        elif cols == -1 and rows > 0:
            cols = elements // rows
        return _reorganize.reshape(self, rows, cols)

    def toarray(self) -> Any:
        """The matrix as a dense array of the library that it came from."""
        return _convert.to_dense(self)

    def to_scipy(self, *, copy: bool = True) -> Any:
        """A `scipy.sparse.csr_array`. Without a copy, do not sort or prune it while this matrix is in use."""
        result = SCIPY.csr(self.shape, *map(self.kind.to_numpy, self.arrays()))
        return result.copy() if copy and not self.kind.on_gpu else result
