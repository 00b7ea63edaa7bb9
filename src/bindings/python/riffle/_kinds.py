"""The array libraries whose matrices Riffle takes and gives back."""

import copy
import functools
import sys
from typing import Any

import numpy as np
import scipy.sparse


class Kind:
    """NumPy and SciPy. CuPy shares their spelling, and PyTorch overrides it."""

    on_gpu = False
    index: Any = np.dtype("int32")  # The library's usual type for offsets and indices

    def __init__(self, library: Any, container: Any) -> None:
        self.library = library
        self.container = container

    def stream(self) -> tuple[int, Any]:
        """The caller's current CUDA stream, and the object that keeps it alive."""
        return 0, None

    def asarray(self, x: Any) -> Any:
        if not isinstance(x, np.ndarray) and hasattr(x, "__dlpack__"):
            return np.from_dlpack(x)
        return np.asarray(x)

    def dtype(self, x: Any) -> Any:
        """The NumPy type of an array's elements."""
        return x.dtype

    def readable(self, x: Any, dtype: Any) -> Any:
        """The array, or a copy if the kernels cannot read it as `dtype`."""
        flags = x.flags
        if x.dtype == dtype and (flags.c_contiguous or flags.f_contiguous) and (self.on_gpu or flags.aligned):
            return x
        return x.astype(dtype, order="C")

    def writable(self, x: Any) -> Any:
        """The array itself, for the kernels to change."""
        if not self.on_gpu and not (x.flags.writeable and x.flags.aligned):
            raise ValueError("riffle: an array that is changed in place must be writable and aligned")
        return x

    def empty(self, shape: Any, dtype: Any) -> Any:
        return self.library.empty(shape, dtype)

    def adopt(self, exported: Any) -> Any:
        """An array over memory that the compiled module exports."""
        return exported

    def copy(self, x: Any) -> Any:
        return x.copy()

    def to_numpy(self, x: Any) -> Any:
        return x

    def wants_gradient(self, x: Any) -> bool:
        return False

    def csr_arrays(self, a: Any) -> tuple[Any, Any, Any]:
        a = a.tocsr()
        return a.indptr, a.indices[: a.nnz], a.data[: a.nnz]

    def csr(self, shape: tuple[int, int], offsets: Any, columns: Any, values: Any) -> Any:
        return self.container((values, columns, offsets), shape=shape, copy=False)


@functools.lru_cache(maxsize=256)
def _without_arrays(container: Any, shape: tuple[int, int]) -> Any:
    blank = container(shape)
    blank.indptr = None
    return blank


class ScipyKind(Kind):
    def csr(self, shape: tuple[int, int], offsets: Any, columns: Any, values: Any) -> Any:
        if offsets.dtype != columns.dtype:  # SciPy has one type for both, and its constructor widens.
            return super().csr(shape, offsets, columns, values)
        # The constructor would check valid arrays again, which takes longer than a small product.
        result = copy.copy(_without_arrays(self.container, shape))
        result.indptr, result.indices, result.data = offsets, columns, values
        return result


class CupyKind(Kind):
    on_gpu = True

    def stream(self) -> tuple[int, Any]:
        stream = self.library.cuda.get_current_stream()
        return stream.ptr, stream

    def asarray(self, x: Any) -> Any:
        return self.library.asarray(x)

    def adopt(self, exported: Any) -> Any:
        return self.library.from_dlpack(exported)

    def to_numpy(self, x: Any) -> Any:
        return x.get()


class TorchKind(Kind):
    index = np.dtype("int64")

    def __init__(self, torch: Any, device: Any) -> None:
        super().__init__(torch, torch.sparse_csr_tensor)
        self.device = device
        self.on_gpu = device.type == "cuda"

    def stream(self) -> tuple[int, Any]:
        stream = self.library.cuda.current_stream(self.device)
        return stream.cuda_stream, stream

    def asarray(self, x: Any) -> Any:
        return self.library.as_tensor(x, device=self.device)

    def dtype(self, x: Any) -> Any:
        return np.dtype(str(x.dtype).removeprefix("torch.").replace("bfloat16", "float32"))

    def readable(self, x: Any, dtype: Any) -> Any:
        x = x.detach().to(getattr(self.library, dtype.name)).resolve_conj().resolve_neg()
        return x if x.ndim == 2 and x.T.is_contiguous() else x.contiguous()

    def writable(self, x: Any) -> Any:
        if x.is_conj() or x.is_neg():
            raise ValueError(
                "riffle: a tensor that is changed in place cannot be a conjugated or negated view"
            )
        return x.detach()

    def empty(self, shape: Any, dtype: Any) -> Any:
        return self.library.empty(shape, dtype=getattr(self.library, dtype.name), device=self.device)

    def adopt(self, exported: Any) -> Any:
        return self.library.from_dlpack(exported) if self.on_gpu else self.library.from_numpy(exported)

    def copy(self, x: Any) -> Any:
        return x.clone()

    def to_numpy(self, x: Any) -> Any:
        return x.cpu().numpy()

    def wants_gradient(self, x: Any) -> bool:
        return bool(x.requires_grad and self.library.is_grad_enabled())

    def csr_arrays(self, a: Any) -> tuple[Any, Any, Any]:
        a = a.to_sparse_csr()
        return a.crow_indices(), a.col_indices(), a.values()

    def csr(self, shape: tuple[int, int], offsets: Any, columns: Any, values: Any) -> Any:
        return self.container(offsets, columns.to(offsets.dtype), values, size=shape, check_invariants=False)


SCIPY = ScipyKind(np, scipy.sparse.csr_array)
_SCIPY_MATRIX = ScipyKind(np, scipy.sparse.csr_matrix)


@functools.cache
def _torch_kind(device: Any) -> Kind:
    if device.type not in ("cpu", "cuda"):
        raise ValueError(f"riffle: a tensor must be on the CPU or on CUDA, but is on {device}")
    return TorchKind(sys.modules["torch"], device)


@functools.cache
def _cupy_kind() -> Kind:
    import cupy
    import cupyx.scipy.sparse

    return CupyKind(cupy, cupyx.scipy.sparse.csr_matrix)


def _is_instance(x: Any, module: str, name: str) -> bool:
    """Never imports the module: without it, nothing can be of its classes."""
    return module in sys.modules and isinstance(x, getattr(sys.modules[module], name))


def dense_kind(x: Any) -> Kind:
    if type(x) is np.ndarray:
        return SCIPY
    if _is_instance(x, "torch", "Tensor"):
        return _torch_kind(x.device)
    return _cupy_kind() if _is_instance(x, "cupy", "ndarray") else SCIPY


def sparse_kind(a: Any) -> Kind | None:
    """None unless `a` is a sparse matrix of one of the libraries."""
    if isinstance(a, scipy.sparse.sparray):
        return SCIPY
    if isinstance(a, scipy.sparse.spmatrix):
        return _SCIPY_MATRIX
    if _is_instance(a, "torch", "Tensor"):
        return None if a.layout == sys.modules["torch"].strided else _torch_kind(a.device)
    return _cupy_kind() if _is_instance(a, "cupyx.scipy.sparse", "spmatrix") else None
