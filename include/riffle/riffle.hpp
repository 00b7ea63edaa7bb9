// All of Riffle. `<riffle/custom_merge.hpp>` and `<riffle/tbb.hpp>` need more than Kokkos, and stand apart.
#pragma once

#include <riffle/add.hpp>
#include <riffle/assemble.hpp>
#include <riffle/canonicalize.hpp>
#include <riffle/color.hpp>
#include <riffle/csr_matrix.hpp>
#include <riffle/csr_storage.hpp>
#include <riffle/dense.hpp>
#include <riffle/galerkin.hpp>
#include <riffle/gauss_seidel.hpp>
#include <riffle/independent_set.hpp>
#include <riffle/jacobian.hpp>
#include <riffle/memory.hpp>
#include <riffle/row_dots.hpp>
#include <riffle/sddmm.hpp>
#include <riffle/segmented_merge.hpp>
#include <riffle/segmented_sort.hpp>
#include <riffle/spgemm.hpp>
#include <riffle/spgemm_plan.hpp>
#include <riffle/spmm.hpp>
#include <riffle/spmv.hpp>
#include <riffle/spmv_plan.hpp>
#include <riffle/transpose.hpp>
