"""Reproducible sparse kernels for SciPy, CuPy and PyTorch matrices.

A function returns the kind of matrix or array that it was given. It runs where the data is; `backend=` chooses
"openmp", "tbb" or "cuda", and `threads=` the number of CPU threads. Neither changes a bit of the result.
"""

# First, so that a conda environment's C++ runtime is loaded, and not the system's older one.
import scipy.sparse  # noqa: F401

from . import _core
from ._color import Coloring, color
from ._contexts import backends, release_memory
from ._csr_array import csr_array
from ._everyday import (
    diagonal,
    drop_small,
    drop_zeros,
    elementwise,
    hstack,
    lower_triangle,
    reshape,
    select_columns,
    select_rows,
    summarize,
    to_dense,
    upper_triangle,
    vstack,
)
from ._merge import segmented_merge
from ._plans import (
    AddPlan,
    DenseProductPlan,
    SpgemmPlan,
    TransposePlan,
    add_plan,
    spgemm_plan,
    spmm_plan,
    spmv_plan,
    transpose_plan,
)
from ._products import add, canonicalize, conjugate_transpose, sddmm, spgemm, spmm, spmv, transpose
from ._rows import jagged_rows, row_dots, top_row_dots
from ._types import compiled_types

__version__ = _core.version
__all__ = [
    "AddPlan",
    "Coloring",
    "DenseProductPlan",
    "SpgemmPlan",
    "TransposePlan",
    "add",
    "add_plan",
    "backends",
    "canonicalize",
    "color",
    "compiled_types",
    "conjugate_transpose",
    "csr_array",
    "diagonal",
    "drop_small",
    "drop_zeros",
    "elementwise",
    "hstack",
    "jagged_rows",
    "lower_triangle",
    "release_memory",
    "reshape",
    "row_dots",
    "sddmm",
    "segmented_merge",
    "select_columns",
    "select_rows",
    "spgemm",
    "spgemm_plan",
    "spmm",
    "spmm_plan",
    "spmv",
    "spmv_plan",
    "summarize",
    "to_dense",
    "top_row_dots",
    "transpose",
    "transpose_plan",
    "upper_triangle",
    "vstack",
]
