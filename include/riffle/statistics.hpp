// Statistics of a sparse matrix, in which absent entries count as zeros.
//
// A sum takes the stored entries in canonical order, by the fixed rule for long reductions. A result is a
// View in device memory, with an element for each row or column, or one for the matrix. `to` is optional: a
// View to fill. A call does not wait unless it says so, an input is not canonical, or it goes by columns, for
// which it may transpose the matrix in workspace.
#pragma once

#include <riffle/convert.hpp>
#include <riffle/spgemm.hpp>

namespace riffle {
namespace detail::everyday {

/// Fills `counts` if T is Count, and values otherwise.
template <class T, class Exec, class Matrix, class... To>
auto summary(const Exec& exec, const char* operation, const Matrix& a, Measure measure, Per per,
             const To&... to) {
  check_measure(operation, measure, is_complex<ValueOf<Matrix>>);
  Call call(exec, operation);
  const auto input = call.canonical(a);
  const Count size = per == Per::matrix ? 1 : per == Per::row ? a.rows() : a.cols();
  auto result = call.template array<T>(size, to...);
  Summary<ValueOf<Matrix>> out{};
  if constexpr (std::is_same_v<T, Count>) {
    out.counts = result.data();
  } else {
    out.values = kernel_pointer(result.data());
  }
  Compiled<Statistics, Exec, Matrix>::summarize(call.device, operation, input.template ref<Exec>(), measure,
                                                per, out);
  return result;
}

template <class Exec, class Matrix, class... To>
auto product_sum(const Exec& exec, const Matrix& a, const Matrix& b, const Matrix* c, const To&... to) {
  Call call(exec, "sum_of_products");
  check_same_shape(call.operation, a, "b", b.rows(), b.cols());
  if (c != nullptr) check_same_shape(call.operation, a, "c", c->rows(), c->cols());
  const auto first = call.canonical(a);
  const auto second = call.canonical(b);
  const auto third = c == nullptr ? second : call.canonical(*c);
  const auto last = third.template ref<Exec>();
  const auto result = call.template array<typename Matrix::value_type>(1, to...);
  Compiled<Elementwise, Exec, Matrix>::sum_products(
      call.device, first.template ref<Exec>(), second.template ref<Exec>(), c == nullptr ? nullptr : &last,
      kernel_pointer(result.data()));
  return result;
}

}  // namespace detail::everyday

/// A Statistic or a CentralMoment, in the matrix's value type.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView... To>
auto summarize(const Exec& exec, const Matrix& a, detail::everyday::Measure statistic, Per per,
               const To&... to) {
  return detail::everyday::summary<typename Matrix::value_type>(exec, "summarize", a, statistic, per, to...);
}

/// The number of elements that are not zero, as Counts. A stored zero does not count, and a NaN does.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView... To>
auto count_nonzeros(const Exec& exec, const Matrix& a, Per per, const To&... to) {
  return detail::everyday::summary<Count>(exec, "count_nonzeros", a, Statistic::nonzeros, per, to...);
}

/// Where the first smallest element is, stored or not, or the first NaN. Positions are Counts from the
/// matrix's base; those in a whole matrix go row after row.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView... To>
auto argmin(const Exec& exec, const Matrix& a, Per per, const To&... to) {
  return detail::everyday::summary<Count>(exec, "argmin", a, Statistic::min, per, to...);
}

/// The same for the largest.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView... To>
auto argmax(const Exec& exec, const Matrix& a, Per per, const To&... to) {
  return detail::everyday::summary<Count>(exec, "argmax", a, Statistic::max, per, to...);
}

/// The sum of a(i, j) b(i, j) over the entries that both store, with no conjugate. Waits unless they share a
/// pattern.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView... To>
auto sum_of_products(const Exec& exec, const Matrix& a, const Matrix& b, const To&... to) {
  return detail::everyday::product_sum<Exec, Matrix>(exec, a, b, nullptr, to...);
}

/// The same for (a(i, j) b(i, j)) c(i, j).
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView... To>
auto sum_of_products(const Exec& exec, const Matrix& a, const Matrix& b, const Matrix& c, const To&... to) {
  return detail::everyday::product_sum(exec, a, b, &c, to...);
}

/// A matrix whose entry (g, j) is the statistic of column j over the rows with label g. It is absent where
/// none of those rows stores that column. Labels count from the matrix's base. `to` is `into(...)` or
/// `size_only`. Waits.
template <Executor Exec, SparseMatrix Matrix, detail::ArrayView Labels, class... To>
auto summarize_groups(const Exec& exec, const Matrix& a, detail::everyday::Measure statistic,
                      const Labels& labels, Count groups, const To&... to) {
  using namespace detail::everyday;
  Call call(exec, "summarize_groups");
  check_measure(call.operation, statistic, detail::is_complex<ValueOf<Matrix>>);
  const auto list = call.template list<Matrix>("labels", labels);
  if (groups < 0) detail::refuse("summarize_groups: there cannot be ", groups, " groups");
  if (list.size != a.rows())
    detail::refuse("summarize_groups: a has ", a.rows(), " rows but there are ", list.size, " labels");
  const auto input = call.canonical(a);
  const auto fill = [&](auto& result) {
    Compiled<Statistics, Exec, Matrix>::summarize_groups(call.device, input.template ref<Exec>(), statistic,
                                                         list, groups, result);
  };
  return call.template matrix_like<Matrix>(fill, to...);
}

/// Fills a dense square matrix with the sample covariances of the columns of a real matrix, from one sparse
/// product. Only columns with no absent entry are centred, as only they can have a mean far above their
/// spread. Waits.
template <Executor Exec, SparseMatrix Matrix, detail::MatrixView View>
void covariance(const Exec& exec, const Matrix& a, const View& result) {
  using namespace detail::everyday;
  using Value = typename Matrix::value_type;
  if (detail::is_complex<ValueOf<Matrix>>)
    detail::refuse("covariance: needs a real matrix but was given a complex one");
  if (a.rows() < 2) detail::refuse("covariance: needs at least 2 rows but a has ", a.rows());
  Call call(exec, "covariance");
  const auto columns = call.transposed(a);
  const auto out = call.template dense_output<Value>(result, a.cols(), a.cols());
  const auto centred = call.template on_pattern<Value>(columns, [&](auto* values) {
    Compiled<Statistics, Exec, Matrix>::centre_full_rows(call.device, columns.template ref<Exec>(), values);
  });
  const auto sums = riffle::summarize(exec, centred, Statistic::sum, Per::row);
  riffle::to_dense(exec, riffle::spgemm(exec, centred, riffle::transpose(exec, centred)), result);
  CompiledOnValues<Exec, Matrix>::finish_covariance(call.device, a.rows(),
                                                    detail::kernel_pointer(sums.data()), out);
}

}  // namespace riffle
