// Functions of each element of a sparse matrix.
//
// An input that is not canonical is made so first, which waits. `to` is optional. A call that keeps the
// pattern shares it, does not wait, and takes for `to` a View for the values, or `into(...)` to copy the
// pattern too. A call that makes a new pattern waits, and takes `into(...)` or `size_only`.
//
// An absent entry times anything, or divided by anything, stays absent, even if that is NaN or infinite. In
// every other function it is +0.
#pragma once

#include <riffle/detail/everyday_call.hpp>

namespace riffle {
namespace detail::everyday {

template <class Value>
Complex<double> widened(Value value) {
  if constexpr (is_complex<Value>) {
    return {value.re, value.im};
  } else {
    return {value, 0};
  }
}

template <class Exec, class Matrix, class... To>
auto with_constant(const Exec& exec, const char* operation, Binary function, const Matrix& input,
                   typename Matrix::value_type constant, const To&... to) {
  const Complex<double> wide = widened(kernel_value(constant));
  check_function(operation, function, is_complex<ValueOf<Matrix>>, &wide);
  Call call(exec, operation);
  const auto a = call.canonical(input);
  const auto fill = [&](auto* out) {
    CompiledOnValues<Exec, Matrix>::binary(call.device, function, a.nnz(), a.template ref<Exec>().values,
                                           {nullptr, kernel_value(constant)}, out);
  };
  return call.template on_pattern<typename Matrix::value_type>(a, fill, to...);
}

template <class Exec, class Matrix, class... To>
auto with_dense(Call<Exec>& call, Binary function, const Matrix& input, DenseRef<const ValueOf<Matrix>> x,
                const To&... to) {
  const auto a = call.canonical(input);
  const auto fill = [&](auto* out) {
    Compiled<Elementwise, Exec, Matrix>::with_dense(call.device, call.operation, function,
                                                    a.template ref<Exec>(), x, out);
  };
  return call.template on_pattern<typename Matrix::value_type>(a, fill, to...);
}

/// A vector is a dense matrix with one stride of zero.
template <class Exec, class Matrix, class View, class... To>
auto with_vector(const Exec& exec, const char* operation, Binary function, Per per, const Matrix& a,
                 const View& x, const To&... to) {
  const bool by_row = per == Per::row;
  const Count size = by_row ? a.rows() : a.cols();
  if (static_cast<Count>(x.extent(0)) != size)
    refuse(operation, ": a has ", size, by_row ? " rows" : " columns", " but x has ", x.extent(0),
           " elements");
  Call call(exec, operation);
  const auto* data = call.template vector<typename Matrix::value_type>("x", x);
  return with_dense(call, function, a, {data, a.rows(), a.cols(), by_row ? 1 : 0, by_row ? 0 : 1}, to...);
}

}  // namespace detail::everyday

/// function(a). Keeps the pattern. The transcendental functions use the platform's arithmetic, so their bits
/// are not promised.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto elementwise(const Exec& exec, Unary function, const Matrix& a, const To&... to) {
  using namespace detail::everyday;
  check_function(function, detail::is_complex<ValueOf<Matrix>>);
  Call call(exec, "elementwise");
  const auto input = call.canonical(a);
  const auto fill = [&](auto* out) {
    CompiledOnValues<Exec, Matrix>::unary(call.device, function, input.nnz(),
                                          input.template ref<Exec>().values, out);
  };
  return call.template on_pattern<typename Matrix::value_type>(input, fill, to...);
}

/// function(a, constant), which must keep zero. Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto elementwise(const Exec& exec, Binary function, const Matrix& a, typename Matrix::value_type constant,
                 const To&... to) {
  return detail::everyday::with_constant(exec, "elementwise", function, a, constant, to...);
}

/// a times, or divided by, the elements of a dense matrix with any strides. Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, detail::MatrixView View, class... To>
auto elementwise(const Exec& exec, Binary function, const Matrix& a, const View& x, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "elementwise");
  const auto dense = call.template dense<typename Matrix::value_type>(x);
  check_same_shape(call.operation, a, "x", dense.rows, dense.cols);
  return with_dense(call, function, a, dense, to...);
}

/// function(a, b), where function(0, 0) must be 0. A product has the entries that both store, and the other
/// functions those that either does. Keeps the pattern if a and b have one identity.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto elementwise(const Exec& exec, Binary function, const Matrix& a, const Matrix& b, const To&... to) {
  using namespace detail::everyday;
  static_assert(!(Kokkos::is_view_v<To> || ...), "the result may have a new pattern: use into(...)");
  check_function("elementwise", function, detail::is_complex<ValueOf<Matrix>>, nullptr);
  check_same_shape("elementwise", a, "b", b.rows(), b.cols());
  Call call(exec, "elementwise");
  const auto left = call.canonical(a);
  const auto right = call.canonical(b);
  const auto x = left.template ref<Exec>();
  const auto y = right.template ref<Exec>();
  const auto fill = [&](auto* out) {
    CompiledOnValues<Exec, Matrix>::binary(call.device, function, x.nnz, x.values, {y.values, {}}, out);
  };
  if constexpr (std::is_same_v<typename Matrix::memory_space, detail::MemorySpaceOf<Exec>>) {
    if (left.identity() == right.identity())
      return call.template on_pattern<typename Matrix::value_type>(left, fill, to...);
  }
  return call.template matrix_like<Matrix>(
      [&](auto& result) {
        Compiled<Elementwise, Exec, Matrix>::with_sparse(call.device, function, x, y, result);
      },
      to...);
}

/// alpha a. Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto scale(const Exec& exec, typename Matrix::value_type alpha, const Matrix& a, const To&... to) {
  return detail::everyday::with_constant(exec, "scale", Binary::multiply, a, alpha, to...);
}

/// a(i, j) x(i). Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto scale_rows(const Exec& exec, const Matrix& a, const View& x, const To&... to) {
  return detail::everyday::with_vector(exec, "scale_rows", Binary::multiply, Per::row, a, x, to...);
}

/// a(i, j) x(j). Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto scale_columns(const Exec& exec, const Matrix& a, const View& x, const To&... to) {
  return detail::everyday::with_vector(exec, "scale_columns", Binary::multiply, Per::column, a, x, to...);
}

/// a(i, j) / x(i). Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto divide_rows(const Exec& exec, const Matrix& a, const View& x, const To&... to) {
  return detail::everyday::with_vector(exec, "divide_rows", Binary::divide, Per::row, a, x, to...);
}

/// a(i, j) / x(j). Keeps the pattern.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView View, class... To>
auto divide_columns(const Exec& exec, const Matrix& a, const View& x, const To&... to) {
  return detail::everyday::with_vector(exec, "divide_columns", Binary::divide, Per::column, a, x, to...);
}

/// y += alpha a, for a dense y with any strides. Touches only the places that a stores. Does not wait.
template <Executor Exec, SparseMatrix Matrix, detail::MatrixView View>
void add_to_dense(const Exec& exec, typename Matrix::value_type alpha, const Matrix& a, const View& y) {
  using namespace detail::everyday;
  Call call(exec, "add_to_dense");
  const auto input = call.canonical(a);
  Compiled<Elementwise, Exec, Matrix>::add_to_dense(
      call.device, detail::kernel_value(alpha), input.template ref<Exec>(),
      call.template dense_output<typename Matrix::value_type>(y, a.rows(), a.cols()));
}

/// `a` without the entries for which comparison(entry, threshold) holds. Makes a new pattern.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto drop(const Exec& exec, const Matrix& a, Binary comparison, typename Matrix::value_type threshold,
          const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "drop");
  const auto input = call.canonical(a);
  const auto fill = [&](auto& result) {
    Compiled<Elementwise, Exec, Matrix>::drop(call.device, comparison, input.template ref<Exec>(),
                                              detail::kernel_value(threshold), result);
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

/// `a` without its stored zeros, of either sign. Makes a new pattern.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto drop_zeros(const Exec& exec, const Matrix& a, const To&... to) {
  return riffle::drop(exec, a, Binary::equal, typename Matrix::value_type{}, to...);
}

/// `a` without the entries whose magnitude is at most `tolerance`. NaNs stay. Makes a new pattern.
template <Executor Exec, SparseMatrix Matrix, class... To>
auto drop_small(const Exec& exec, const Matrix& a, double tolerance, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "drop_small");
  const auto input = call.canonical(a);
  const auto fill = [&](auto& result) {
    Compiled<Elementwise, Exec, Matrix>::drop_small(call.device, input.template ref<Exec>(), tolerance,
                                                    result);
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

}  // namespace riffle
