// Takes a table with a million categories through one-hot coding, scaling, statistics and logistic
// regression, all on Kokkos's default space. Only the printed numbers reach the host.
#include <cstdint>
#include <cstdio>
#include <riffle/dense.hpp>
#include <riffle/elementwise.hpp>
#include <riffle/spmv.hpp>
#include <riffle/statistics.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<double*>;
using Matrix = riffle::CsrMatrix<double>;
using riffle::Per;
using riffle::Statistic;

constexpr int samples = 100000;
constexpr int regions = 20;
constexpr int products = 980;
constexpr int customers = 999000;

KOKKOS_INLINE_FUNCTION int scramble(std::uint64_t seed, int bound) {
  for (int round = 0; round < 2; ++round) seed = (seed ^ seed >> 31) * 0x9e3779b97f4a7c15;
  return static_cast<int>((seed >> 32) % bound);
}

/// Whether a customer bought depends on the region and the product.
void make_up_sales(const Exec& exec, const Kokkos::View<int**>& table, const Vector& bought) {
  Kokkos::parallel_for(
      "sales", Kokkos::RangePolicy(exec, 0, samples), KOKKOS_LAMBDA(int row) {
        table(row, 0) = scramble(3 * row + 1, regions);
        table(row, 1) = scramble(3 * row + 2, products);
        table(row, 2) = scramble(3 * row + 3, customers);
        bought(row) = table(row, 0) % 4 + table(row, 1) % 5 > 3 ? 1 : 0;
      });
}

/// Turns each score into the predicted probability minus the outcome.
void to_errors(const Exec& exec, const Vector& scores, const Vector& bought) {
  Kokkos::parallel_for(
      "errors", Kokkos::RangePolicy(exec, 0, samples),
      KOKKOS_LAMBDA(int row) { scores(row) = 1 / (1 + Kokkos::exp(-scores(row))) - bought(row); });
}

/// Gradient descent on the logistic loss. Returns the errors of the last weights.
Vector fit(const Exec& exec, const Matrix& x, const Vector& bought) {
  const Matrix transposed = riffle::transpose(exec, x);
  const Vector weights("weights", x.cols());
  Vector errors("errors", samples);
  for (int step = 0;; ++step) {
    riffle::spmv(exec, x, weights, errors);
    to_errors(exec, errors, bought);
    if (step == 20) return errors;
    riffle::spmv(exec, transposed, errors, weights, {.alpha = -1, .beta = 1});
  }
}

int count_right(const Exec& exec, const Vector& errors) {
  int right = 0;
  Kokkos::parallel_reduce(
      "right", Kokkos::RangePolicy(exec, 0, samples),
      KOKKOS_LAMBDA(int row, int& count) { count += Kokkos::abs(errors(row)) < 0.5 ? 1 : 0; }, right);
  return right;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const Kokkos::View<int**> table("table", samples, 3);
  const Vector bought("bought", samples);
  make_up_sales(exec, table, bought);

  const Matrix coded = riffle::one_hot<double>(exec, table, {regions, products, customers});
  const auto rows = static_cast<double>(coded.rows());
  std::printf("%.0f by %lld: %.1f MB as CSR, %.0f GB if dense\n", rows, static_cast<long long>(coded.cols()),
              (12.0 * static_cast<double>(coded.nnz()) + 4 * (rows + 1)) / 1e6,
              8 * rows * static_cast<double>(coded.cols()) / 1e9);

  // An unseen category has a norm of zero, but no entry to divide by it.
  const Matrix x =
      riffle::divide_columns(exec, coded, riffle::summarize(exec, coded, Statistic::norm2, Per::column));
  const auto variances = riffle::summarize(exec, x, Statistic::variance, Per::column);
  const auto seen = riffle::summarize(exec, x, Statistic::sum_of_squares, Per::matrix);
  std::printf("%.0f categories seen; the column variances have norm %.3g\n",
              Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), seen)(0),
              riffle::norm2(exec, variances));

  std::printf("training accuracy %.1f%%\n", 100.0 * count_right(exec, fit(exec, x, bought)) / samples);
}
