#include "cli/operations.hpp"

#include <riffle/add.hpp>
#include <riffle/color.hpp>
#include <riffle/spgemm.hpp>
#include <riffle/spmv.hpp>
#include <riffle/transpose.hpp>

#include "cli/transfer.hpp"
#include "cli/with_backend.hpp"

namespace riffle::cli {
namespace {

/// Returns body(exec, a) with the matrix on the target's executor.
template <class Result, class Value, class Body>
Result with_matrix_of(Target target, const io::HostMatrix& a, const Body& body) {
  if constexpr (detail::has_kernels_for<Value, OffsetFor<Value>, std::int32_t>) {
    return with_backend(target.backend, target.threads,
                        [&](const auto& exec) { return body(exec, upload_matrix<Value>(exec, a)); });
  } else {
    detail::refuse("this build lacks the matrix's type; add ", a.is_complex ? "complex_" : "",
                   "double:64:32 to RIFFLE_TYPES");
  }
}

template <class Result, class Body>
Result with_matrix(Target target, const io::HostMatrix& a, const Body& body) {
  return a.is_complex ? with_matrix_of<Result, Kokkos::complex<double>>(target, a, body)
                      : with_matrix_of<Result, double>(target, a, body);
}

template <class Matrix>
using ValueOf = typename std::remove_cvref_t<Matrix>::value_type;

template <class Operation>
io::HostMatrix combine(Target target, const io::HostMatrix& a, const io::HostMatrix& b, Operation operation) {
  return with_matrix<io::HostMatrix>(target, a, [&](const auto& exec, const auto& first) {
    const auto second = &a == &b ? first : upload_matrix<ValueOf<decltype(first)>>(exec, b);
    return download_matrix(exec, operation(exec, first, second));
  });
}

}  // namespace

io::HostMatrix multiply(Target target, const io::HostMatrix& a, const io::HostMatrix& b) {
  return combine(target, a, b, [](const auto&... operands) { return riffle::spgemm(operands...); });
}

io::HostMatrix add(Target target, const io::HostMatrix& a, const io::HostMatrix& b) {
  return combine(target, a, b, [](const auto&... operands) { return riffle::add(operands...); });
}

io::HostMatrix transpose(Target target, const io::HostMatrix& a) {
  return with_matrix<io::HostMatrix>(target, a, [](const auto& exec, const auto& matrix) {
    return download_matrix(exec, riffle::transpose(exec, matrix));
  });
}

io::HostVector spmv(Target target, const io::HostMatrix& a, const io::HostVector& x) {
  return with_matrix<io::HostVector>(target, a, [&](const auto& exec, const auto& matrix) {
    using Value = ValueOf<decltype(matrix)>;
    const auto x_view = upload<Value>(exec, x.values);
    const auto y = detail::pooled_view<Value>(exec, a.rows);
    riffle::spmv(exec, matrix, x_view, y);
    return io::HostVector{a.is_complex, download<double>(exec, y)};
  });
}

io::Buffer<std::int32_t> color(Target target, const io::HostMatrix& a, const ColorOptions& options) {
  return with_matrix<io::Buffer<std::int32_t>>(target, a, [&](const auto& exec, const auto& matrix) {
    return download<std::int32_t>(exec, riffle::color(exec, matrix, options).colors);
  });
}

}  // namespace riffle::cli
