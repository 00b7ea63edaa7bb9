// The Kokkos Kernels trials, which the other files in this folder define.
#pragma once

#include "compare/contender.hpp"

namespace riffle::peers::kk {

struct Request {
  compare::Problem problem;
  std::string_view method;
  compare::Place place = compare::Place::host;
};

using TrialPointer = std::unique_ptr<compare::Trial>;

TrialPointer product(const Request& request);
TrialPointer add(const Request& request);
TrialPointer transpose(const Request& request);
TrialPointer sort_segments(const Request& request);
TrialPointer spmv(const Request& request);
TrialPointer spmm(const Request& request);
TrialPointer color(const Request& request);
TrialPointer color_distance2(const Request& request);
TrialPointer color_columns(const Request& request);
TrialPointer aggregate(const Request& request);
TrialPointer gauss_seidel(const Request& request);

}  // namespace riffle::peers::kk
