"""Reproducible sparse kernels for SciPy, CuPy and PyTorch matrices.

A function returns the kind of matrix or array that it was given. It runs where the data is; `backend=` chooses
"openmp", "tbb" or "cuda", and `threads=` the number of CPU threads. Neither changes a bit of the result.
"""

# First, so that a conda environment's C++ runtime is loaded, and not the system's older one.
import scipy.sparse  # noqa: F401

from . import _core
from ._boundary import shift_diagonal, zero_columns, zero_rows, zero_rows_and_columns
from ._color import Coloring, color
from ._contexts import backends, release_memory
from ._convert import (
    BlockCsrMatrix,
    convert,
    convert_values,
    from_blocks,
    from_dense,
    one_hot,
    to_blocks,
    to_dense,
)
from ._csr_array import csr_array
from ._elementwise import (
    add_to_dense,
    divide_columns,
    divide_rows,
    drop,
    drop_small,
    drop_zeros,
    elementwise,
    scale,
    scale_columns,
    scale_rows,
)
from ._merge import segmented_merge
from ._plans import (
    AddPlan,
    DenseProductPlan,
    SpgemmPlan,
    TransposePlan,
    add_plan,
    masked_spgemm_plan,
    spgemm_plan,
    spmm_plan,
    spmv_plan,
    transpose_plan,
)
from ._products import (
    add,
    canonicalize,
    conjugate_transpose,
    masked_spgemm,
    sddmm,
    spgemm,
    spmm,
    spmv,
    transpose,
)
from ._reorganize import (
    diagonal,
    hstack,
    lower_triangle,
    reshape,
    row_order,
    select_columns,
    select_rows,
    sort_rows,
    upper_triangle,
    vstack,
)
from ._rows import jagged_rows, row_dots, top_row_dots
from ._statistics import (
    CentralMoment,
    argmax,
    argmin,
    count_nonzeros,
    covariance,
    sum_of_products,
    summarize,
    summarize_groups,
)
from ._types import compiled_types

__version__ = _core.version
__all__ = [
    "AddPlan",
    "BlockCsrMatrix",
    "CentralMoment",
    "Coloring",
    "DenseProductPlan",
    "SpgemmPlan",
    "TransposePlan",
    "add",
    "add_plan",
    "add_to_dense",
    "argmax",
    "argmin",
    "backends",
    "canonicalize",
    "color",
    "compiled_types",
    "conjugate_transpose",
    "convert",
    "convert_values",
    "count_nonzeros",
    "covariance",
    "csr_array",
    "diagonal",
    "divide_columns",
    "divide_rows",
    "drop",
    "drop_small",
    "drop_zeros",
    "elementwise",
    "from_blocks",
    "from_dense",
    "hstack",
    "jagged_rows",
    "lower_triangle",
    "masked_spgemm",
    "masked_spgemm_plan",
    "one_hot",
    "release_memory",
    "reshape",
    "row_dots",
    "row_order",
    "scale",
    "scale_columns",
    "scale_rows",
    "sddmm",
    "segmented_merge",
    "select_columns",
    "select_rows",
    "shift_diagonal",
    "sort_rows",
    "spgemm",
    "spgemm_plan",
    "spmm",
    "spmm_plan",
    "spmv",
    "spmv_plan",
    "sum_of_products",
    "summarize",
    "summarize_groups",
    "to_blocks",
    "to_dense",
    "top_row_dots",
    "transpose",
    "transpose_plan",
    "upper_triangle",
    "vstack",
    "zero_columns",
    "zero_rows",
    "zero_rows_and_columns",
]
