// The timed operations and their inputs.
#pragma once

#include <riffle/csr_matrix.hpp>
#include <vector>

#include "result.hpp"

namespace riffle::perf {

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = CsrMatrix<double>;

struct Inputs {
  Matrix a;
  Matrix b;  ///< The rows of a, moved up by one.
  Kokkos::View<double*> factors;
  Kokkos::View<int*> shuffled_rows;
  Kokkos::View<int*> shuffled_columns;
  Kokkos::View<int*> even_columns;
  Kokkos::View<int*> labels;
};

Inputs load_inputs(const char* matrix);

struct Case {
  const char* name;
  Count floor_bytes;    ///< The fewest that the operation must move, besides the next.
  int bytes_per_entry;  ///< For each entry of a sparse result.
  Call call;
};

/// The cases refer to the inputs.
std::vector<Case> cases_of(const Inputs& in);

}  // namespace riffle::perf
