#pragma once

#include "compare/contender.hpp"

namespace riffle::peers::cusparse {

inline constexpr int top_count = 10;

/// Writes the top_count largest entries of each row of a, padded with column -1 and value 0.
void select_top(const compare::Csr& a, std::int64_t* columns, double* values);

}  // namespace riffle::peers::cusparse
