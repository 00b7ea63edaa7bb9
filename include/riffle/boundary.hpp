// Boundary conditions. Each result shares its input's canonical pattern, so plans made for that still serve.
//
// Lists have the matrix's index type, count from its base, and may repeat. A diagonal entry that would get a
// value other than zero must be stored, or the call is refused. `to` is optional: a View for the values, or
// `into(...)`. Each call waits.
#pragma once

#include <riffle/detail/everyday_call.hpp>

namespace riffle {
namespace detail::everyday {

template <class Exec, class Matrix, class View, class... To>
auto zero_lines(const Exec& exec, const char* operation, Zeroed zeroed, const Matrix& input,
                const View& lines, typename Matrix::value_type diagonal, const To&... to) {
  Call call(exec, operation);
  const auto list = call.template list<Matrix>("the list", lines);
  const auto a = call.canonical(input);
  const auto fill = [&](auto* out) {
    Compiled<Reorganize, Exec, Matrix>::zero_lines(call.device, operation, a.template ref<Exec>(), zeroed,
                                                   list, kernel_value(diagonal), out);
  };
  return call.template on_pattern<typename Matrix::value_type>(a, fill, to...);
}

}  // namespace detail::everyday

/// `a` with +0 in the listed rows, whatever they held, and `diagonal` on their diagonal.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto zero_rows(const Exec& exec, const Matrix& a, const View& rows, typename Matrix::value_type diagonal,
               const To&... to) {
  using namespace detail::everyday;
  return zero_lines(exec, "zero_rows", Zeroed::rows, a, rows, diagonal, to...);
}

/// The same for columns.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto zero_columns(const Exec& exec, const Matrix& a, const View& columns,
                  typename Matrix::value_type diagonal, const To&... to) {
  using namespace detail::everyday;
  return zero_lines(exec, "zero_columns", Zeroed::columns, a, columns, diagonal, to...);
}

/// The same for both, in a square matrix, which stays symmetric if it was.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto zero_rows_and_columns(const Exec& exec, const Matrix& a, const View& rows,
                           typename Matrix::value_type diagonal, const To&... to) {
  using namespace detail::everyday;
  return zero_lines(exec, "zero_rows_and_columns", Zeroed::both, a, rows, diagonal, to...);
}

/// a + shift I. The whole diagonal must be stored.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto shift_diagonal(const Exec& exec, const Matrix& a, typename Matrix::value_type shift, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "shift_diagonal");
  const auto input = call.canonical(a);
  const auto fill = [&](auto* out) {
    Compiled<Reorganize, Exec, Matrix>::shift_diagonal(call.device, input.template ref<Exec>(),
                                                       detail::kernel_value(shift), out);
  };
  return call.template on_pattern<typename Matrix::value_type>(input, fill, to...);
}

}  // namespace riffle
