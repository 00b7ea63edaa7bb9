#include "everyday.hpp"

#include <riffle/convert.hpp>
#include <riffle/elementwise.hpp>
#include <riffle/reorganize.hpp>
#include <riffle/statistics.hpp>

#include "../c/handles.hpp"

namespace riffle::python {
namespace {

using detail::c::on_matrix;

/// A whole call whose result is the matrix make(call, a).
template <class Make>
riffle_status derive(const char* operation, ContextRef context, MatrixRef a, riffle_matrix** c,
                     const Make& make) {
  return on_matrix(operation, context, a,
                   [&](const auto& call) { call.give(c, [&] { return make(call, call.matrix("a", a)); }); });
}

/// The same for join(exec, parts).
template <class Join>
riffle_status stack(const char* operation, ContextRef context, const std::vector<MatrixRef>& parts,
                    riffle_matrix** c, const Join& join) {
  return derive(operation, context, parts.empty() ? nullptr : parts[0], c,
                [&]<class Matrix>(const auto& call, const Matrix&) {
                  std::vector<Matrix> typed;
                  for (MatrixRef part : parts) typed.push_back(call.matrix("a part", part));
                  return join(call.exec, typed);
                });
}

}  // namespace

riffle_status unary(ContextRef context, MatrixRef a, Unary function, riffle_matrix** c) {
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input);
  });
}

riffle_status with_number(ContextRef context, MatrixRef a, Binary function, Number x, riffle_matrix** c) {
  const riffle_scaling factors{x.real(), 0, x.imag(), 0};
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input, call.scaling(call.value, &factors).alpha);
  });
}

riffle_status with_dense(ContextRef context, MatrixRef a, Binary function, riffle_dense x,
                         riffle_matrix** c) {
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input, call.dense(call.value, "x", x));
  });
}

riffle_status with_sparse(ContextRef context, MatrixRef a, Binary function, MatrixRef b, riffle_matrix** c) {
  return derive("elementwise", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::elementwise(call.exec, function, input, call.matrix("b", b));
  });
}

riffle_status drop_small(ContextRef context, MatrixRef a, double tolerance, riffle_matrix** c) {
  return derive("drop_small", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::drop_small(call.exec, input, tolerance);
  });
}

riffle_status summarize(ContextRef context, MatrixRef a, Statistic statistic, Per per, riffle_array result) {
  return on_matrix("summarize", context, a, [&](const auto& call) {
    riffle::summarize(call.exec, call.matrix("a", a), statistic, per, call.values("result", result));
  });
}

riffle_status vstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c) {
  return stack("vstack", context, parts, c,
               [](const auto& exec, const auto& typed) { return riffle::vstack(exec, typed); });
}

riffle_status hstack(ContextRef context, const std::vector<MatrixRef>& parts, riffle_matrix** c) {
  return stack("hstack", context, parts, c,
               [](const auto& exec, const auto& typed) { return riffle::hstack(exec, typed); });
}

riffle_status reshape(ContextRef context, MatrixRef a, Count rows, Count cols, riffle_matrix** c) {
  return derive("reshape", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::reshape(call.exec, input, rows, cols);
  });
}

riffle_status select_rows(ContextRef context, MatrixRef a, riffle_array rows, riffle_matrix** c) {
  return derive("select_rows", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::select_rows(call.exec, input, call.indices("rows", rows));
  });
}

riffle_status select_columns(ContextRef context, MatrixRef a, riffle_array columns, riffle_matrix** c) {
  return derive("select_columns", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::select_columns(call.exec, input, call.indices("columns", columns));
  });
}

riffle_status upper_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c) {
  return derive("upper_triangle", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::upper_triangle(call.exec, input, offset);
  });
}

riffle_status lower_triangle(ContextRef context, MatrixRef a, Count offset, riffle_matrix** c) {
  return derive("lower_triangle", context, a, c, [&](const auto& call, const auto& input) {
    return riffle::lower_triangle(call.exec, input, offset);
  });
}

riffle_status diagonal(ContextRef context, MatrixRef a, Count offset, riffle_array result) {
  return on_matrix("diagonal", context, a, [&](const auto& call) {
    riffle::diagonal(call.exec, call.matrix("a", a), offset, call.values("result", result));
  });
}

riffle_status to_dense(ContextRef context, MatrixRef a, riffle_dense result) {
  return on_matrix("to_dense", context, a, [&](const auto& call) {
    riffle::to_dense(call.exec, call.matrix("a", a), call.dense(call.value, "result", result));
  });
}

}  // namespace riffle::python
