#include "cases.hpp"

#include <numeric>
#include <random>
#include <riffle/boundary.hpp>
#include <riffle/elementwise.hpp>
#include <riffle/reorganize.hpp>
#include <riffle/statistics.hpp>

#include "io/load.hpp"

namespace riffle::perf {

template <class T>
Digest digest_of(const T* items, Count size) {
  Digest digest{-1, 0, 0};
  Kokkos::parallel_reduce(
      "digest", Kokkos::RangePolicy<Exec>(0, size),
      KOKKOS_LAMBDA(Count i, double& magnitude, std::uint64_t& checksum) {
        const auto item = static_cast<double>(items[i]);
        const auto bits = Kokkos::bit_cast<std::uint64_t>(item);
        magnitude += Kokkos::abs(item);
        checksum += (bits ^ bits >> 32) * (2 * i + 1);
      },
      digest.magnitude, digest.checksum);
  return digest;
}

namespace {

template <class View>
Result held(const View& view) {
  return [view] { return digest_of(view.data(), view.size()); };
}

Result held(const Matrix& a) {
  return [a] {
    const Digest values = held(a.values())();
    return Digest{a.nnz(), values.magnitude,
                  values.checksum + held(a.columns())().checksum + held(a.row_offsets())().checksum};
  };
}

template <class T, class Items>
Kokkos::View<T*> upload(const Items& items) {
  const Kokkos::View<T*, Kokkos::HostSpace> host("operand", items.size());
  std::copy_n(items.data(), items.size(), host.data());
  return Kokkos::create_mirror_view_and_copy(Exec::memory_space(), host);
}

template <class Item>
Kokkos::View<int*> list_of(Count size, const Item& item) {
  std::vector<int> items(size);
  for (Count i = 0; i < size; ++i) items[i] = static_cast<int>(item(i));
  return upload<int>(items);
}

Kokkos::View<int*> shuffled(Count size) {
  std::vector<int> items(size);
  std::iota(items.begin(), items.end(), 0);
  std::ranges::shuffle(items, std::mt19937(1));
  return upload<int>(items);
}

template <class View>
View first(const View& view, Count size) {
  return {view, std::pair<Count, Count>(0, size)};
}

constexpr Count groups = 16;

std::vector<Case> elementwise_cases(const Inputs& in) {
  const Exec exec;
  const Count n = in.a.rows();
  const Count m = in.a.cols();
  const Count z = in.a.nnz();
  const auto by_row = first(in.factors, n);
  const auto by_column = first(in.factors, m);
  const auto some_rows = first(in.shuffled_rows, n / 16);
  return {
      {"abs", 16 * z, 0, [=] { return held(elementwise(exec, Unary::abs, in.a)); }},
      {"scale", 16 * z, 0, [=] { return held(scale(exec, 1.5, in.a)); }},
      {"scale_rows", 16 * z + 12 * n, 0, [=] { return held(scale_rows(exec, in.a, by_row)); }},
      {"scale_columns", 20 * z + 8 * m, 0, [=] { return held(scale_columns(exec, in.a, by_column)); }},
      {"multiply", 8 * z + 12 * n, 28, [=] { return held(elementwise(exec, Binary::multiply, in.a, in.b)); }},
      {"max", 24 * z + 12 * n, 12, [=] { return held(elementwise(exec, Binary::max, in.a, in.b)); }},
      {"drop", 8 * z + 8 * n, 16, [=] { return held(drop(exec, in.a, Binary::less, 0)); }},
      {"zero_rows", 16 * z + 4 * n, 0, [=] { return held(zero_rows(exec, in.a, some_rows, 0)); }}};
}

std::vector<Case> statistics_cases(const Inputs& in) {
  const Exec exec;
  const Count n = in.a.rows();
  const Count m = in.a.cols();
  const Count z = in.a.nnz();
  const auto statistic = [&](Statistic which, Per per) -> Call {
    return [=] { return held(summarize(exec, in.a, which, per)); };
  };
  const Count common = elementwise(exec, Binary::multiply, in.a, in.b, size_only);
  return {{"sum", 8 * z, 0, statistic(Statistic::sum, Per::matrix)},
          {"maximum", 8 * z, 0, statistic(Statistic::max, Per::matrix)},
          {"norm", 8 * z, 0, statistic(Statistic::norm2, Per::matrix)},
          {"row_sums", 8 * z + 12 * n, 0, statistic(Statistic::sum, Per::row)},
          {"row_maxima", 8 * z + 12 * n, 0, statistic(Statistic::max, Per::row)},
          {"row_norms", 8 * z + 12 * n, 0, statistic(Statistic::norm2, Per::row)},
          {"row_variances", 8 * z + 12 * n, 0, statistic(Statistic::variance, Per::row)},
          {"row_argmax", 8 * z + 16 * n, 0, [=] { return held(argmax(exec, in.a, Per::row)); }},
          {"column_sums", 12 * z + 8 * m, 0, statistic(Statistic::sum, Per::column)},
          {"column_variances", 12 * z + 8 * m, 0, statistic(Statistic::variance, Per::column)},
          {"sum_of_products", 8 * z + 8 * n + 16 * common, 0,
           [=] { return held(sum_of_products(exec, in.a, in.b)); }},
          {"group_means", 12 * z + 8 * n, 12,
           [=] { return held(summarize_groups(exec, in.a, Statistic::mean, in.labels, groups)); }}};
}

std::vector<Case> reorganizing_cases(const Inputs& in) {
  const Exec exec;
  const Count n = in.a.rows();
  const Count m = in.a.cols();
  const Count fold = 2 - n % 2;  // Pairs of rows become one, if there is an even number.
  const Count z = in.a.nnz();
  const std::vector both{in.a, in.b};
  return {
      {"vstack", 16 * n, 24, [=] { return held(vstack(exec, both)); }},
      {"hstack", 12 * n, 24, [=] { return held(hstack(exec, both)); }},
      {"reshape", 4 * n + 4 * (n / fold), 24, [=] { return held(reshape(exec, in.a, n / fold, m * fold)); }},
      {"permute_rows", 12 * n, 24, [=] { return held(select_rows(exec, in.a, in.shuffled_rows)); }},
      {"permute_columns", 8 * n + 4 * m, 24,
       [=] { return held(select_columns(exec, in.a, in.shuffled_columns)); }},
      {"select_columns", 4 * z + 8 * n + 2 * m, 20,
       [=] { return held(select_columns(exec, in.a, in.even_columns)); }},
      {"upper_triangle", 4 * z + 8 * n, 20, [=] { return held(upper_triangle(exec, in.a)); }},
      {"diagonal", 4 * z + 20 * std::min(n, m), 0, [=] { return held(diagonal(exec, in.a)); }}};
}

/// Blocks need sides that they divide. The dense matrix and the table have about as many elements as `a`.
std::vector<Case> converting_cases(const Inputs& in) {
  const Exec exec;
  const Count n = in.a.rows();
  const Count z = in.a.nnz();
  const Count dense_rows = std::min(n, z / std::max<Count>(1, in.a.cols()) + 1);
  const Matrix top = select_rows(exec, in.a, first(in.shuffled_rows, dense_rows));
  const Kokkos::View<double**, Kokkos::LayoutRight> dense("dense", dense_rows, top.cols());
  const auto dense_bytes = static_cast<Count>(8 * dense.size());
  to_dense(exec, top, dense);
  const Kokkos::View<const int**, Kokkos::LayoutRight> table(in.a.columns().data(), z / 8, 8);
  const std::vector categories(8, in.a.cols());
  std::vector<Case> cases{
      {"to_dense", dense_bytes + 12 * top.nnz(), 0, [=] { return to_dense(exec, top, dense), held(dense); }},
      {"from_dense", dense_bytes, 12, [=] { return held(from_dense(exec, dense)); }},
      {"one_hot", z / 2, 16, [=] { return held(one_hot<double>(exec, table, categories)); }}};
  if (n % 2 != 0 || in.a.cols() % 2 != 0) return cases;
  const Count blocks = to_blocks(exec, in.a, {2, 2}, size_only);
  cases.push_back({"to_blocks", 12 * z + 6 * n + 36 * blocks, 0,
                   [=] { return held(to_blocks(exec, in.a, {2, 2}).values); }});
  cases.push_back({"from_blocks", 6 * n + 36 * blocks, 12, [=, blocked = to_blocks(exec, in.a, {2, 2})] {
                     return held(from_blocks(exec, blocked));
                   }});
  return cases;
}

}  // namespace

Inputs load_inputs(const char* matrix) {
  const io::HostMatrix host = io::load_matrix(matrix);
  if (host.is_complex) throw std::invalid_argument(matrix + std::string(": the matrix must be real"));
  const Count rows = host.rows;
  const Count cols = host.cols;
  const Matrix a = csr_matrix(Exec(), rows, cols, upload<int>(host.row_offsets), upload<int>(host.columns),
                              upload<double>(host.values));
  return {a,
          select_rows(Exec(), a, list_of(rows, [&](Count row) { return (row + 1) % rows; })),
          upload<double>(std::vector(std::max(rows, cols), 1.5)),
          shuffled(rows),
          shuffled(cols),
          list_of(cols / 2, [](Count i) { return 2 * i; }),
          list_of(rows, [](Count row) { return row % groups; })};
}

std::vector<Case> cases_of(const Inputs& in) {
  std::vector<Case> cases;
  for (const auto family : {elementwise_cases, statistics_cases, reorganizing_cases, converting_cases})
    std::ranges::move(family(in), std::back_inserter(cases));
  return cases;
}

}  // namespace riffle::perf
