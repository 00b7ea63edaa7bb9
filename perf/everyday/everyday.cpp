// Times the everyday operations on Kokkos's default space, against the memory floor and, on a CPU, GraphBLAS.
//
// usage: riffle-everyday MATRIX...
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <riffle/boundary.hpp>
#include <riffle/elementwise.hpp>
#include <riffle/reorganize.hpp>
#include <riffle/statistics.hpp>

#include "graphblas.hpp"
#include "io/load.hpp"

namespace {

using namespace riffle;
using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = CsrMatrix<double>;
/// Returns the result's entries, or -1 for a vector.
using Call = std::function<Count()>;

struct Case {
  const char* name;
  Count floor_bytes;  ///< Besides those for each entry of the result.
  int bytes_per_entry;
  Call call;
};

double median_milliseconds(const Call& call) {
  std::vector<double> times;
  for (int run = 0; run < 6; ++run) {
    const auto start = std::chrono::steady_clock::now();
    call();
    Kokkos::fence();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (run > 0) times.push_back(time.count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double copied_bytes_per_millisecond() {
  constexpr Count size = Count{1} << 25;
  const Kokkos::View<double*> from("from", size);
  const Kokkos::View<double*> to("to", size);
  return 16.0 * size / median_milliseconds([&] {
           Kokkos::deep_copy(Exec(), to, from);
           return size;
         });
}

template <class T, class Items>
Kokkos::View<T*> upload(const Items& items) {
  const Kokkos::View<T*, Kokkos::HostSpace> host("operand", items.size());
  std::copy_n(items.data(), items.size(), host.data());
  return Kokkos::create_mirror_view_and_copy(Exec::memory_space(), host);
}

Kokkos::View<int*> list_of(Count size, const std::function<Count(Count)>& item) {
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

struct Inputs {
  Matrix a;
  Matrix b;  ///< The rows of a, moved up by one.
  Kokkos::View<double*> factors;
  Kokkos::View<int*> shuffled_rows;
  Kokkos::View<int*> shuffled_columns;
  Kokkos::View<int*> even_columns;
  Kokkos::View<int*> labels;
};

constexpr Count groups = 16;

Inputs load(const char* name) {
  const io::HostMatrix host = io::load_matrix(name);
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
  const Exec exec;
  const Matrix a = in.a;
  const Matrix b = in.b;
  const Count n = a.rows();
  const Count m = a.cols();
  const Count z = a.nnz();
  const auto first = [&](const auto& view, Count size) {
    return Kokkos::subview(view, std::pair<Count, Count>(0, size));
  };
  const auto by_row = first(in.factors, n);
  const auto by_column = first(in.factors, m);
  const auto some_rows = first(in.shuffled_rows, n / 16);
  const auto statistic = [&](Statistic which, Per per) -> Call {
    return [=] { return summarize(exec, a, which, per), -1; };
  };
  const Count common = elementwise(exec, Binary::multiply, a, b, size_only);
  return {
      {"abs", 16 * z, 0, [=] { return elementwise(exec, Unary::abs, a).nnz(); }},
      {"scale_rows", 16 * z + 12 * n, 0, [=] { return scale_rows(exec, a, by_row).nnz(); }},
      {"scale_columns", 20 * z + 8 * m, 0, [=] { return scale_columns(exec, a, by_column).nnz(); }},
      {"multiply", 8 * z + 12 * n, 28, [=] { return elementwise(exec, Binary::multiply, a, b).nnz(); }},
      {"max", 24 * z + 12 * n, 12, [=] { return elementwise(exec, Binary::max, a, b).nnz(); }},
      {"sum_of_products", 8 * z + 8 * n + 16 * common, 0, [=] { return sum_of_products(exec, a, b), -1; }},
      {"sum", 8 * z, 0, statistic(Statistic::sum, Per::matrix)},
      {"row_sums", 8 * z + 12 * n, 0, statistic(Statistic::sum, Per::row)},
      {"row_maxima", 8 * z + 12 * n, 0, statistic(Statistic::max, Per::row)},
      {"row_norms", 8 * z + 12 * n, 0, statistic(Statistic::norm2, Per::row)},
      {"row_variances", 8 * z + 12 * n, 0, statistic(Statistic::variance, Per::row)},
      {"column_sums", 12 * z + 8 * m, 0, statistic(Statistic::sum, Per::column)},
      {"group_means", 12 * z + 8 * n, 12,
       [=] { return summarize_groups(exec, a, Statistic::mean, in.labels, groups).nnz(); }},
      {"vstack", 16 * n, 24, [=] { return vstack(exec, std::vector{a, b}).nnz(); }},
      {"hstack", 12 * n, 24, [=] { return hstack(exec, std::vector{a, b}).nnz(); }},
      {"reshape", 4 * n + 4 * m, 24, [=] { return reshape(exec, a, m, n).nnz(); }},
      {"permute_rows", 12 * n, 24, [=] { return select_rows(exec, a, in.shuffled_rows).nnz(); }},
      {"permute_columns", 8 * n + 4 * m, 24,
       [=] { return select_columns(exec, a, in.shuffled_columns).nnz(); }},
      {"select_columns", 4 * z + 8 * n + 2 * m, 20,
       [=] { return select_columns(exec, a, in.even_columns).nnz(); }},
      {"upper_triangle", 4 * z + 8 * n, 20, [=] { return upper_triangle(exec, a).nnz(); }},
      {"drop", 8 * z + 8 * n, 16, [=] { return drop(exec, a, Binary::less, 0).nnz(); }},
      {"diagonal", 4 * z + 20 * std::min(n, m), 0, [=] { return diagonal(exec, a), -1; }},
      {"zero_rows", 16 * z + 4 * n, 0, [=] { return zero_rows(exec, a, some_rows, 0).nnz(); }}};
}

std::map<std::string, Call> peer_calls([[maybe_unused]] const Inputs& in) {
#if RIFFLE_HAS_GRAPHBLAS
  const auto span = [](const auto& view) { return std::span(view.data(), view.size()); };
  const auto arrays = [&](const Matrix& a) {
    return perf::HostCsr{a.cols(), span(a.row_offsets()), span(a.columns()), span(a.values())};
  };
  return perf::graphblas_calls({arrays(in.a), arrays(in.b), span(in.factors), span(in.shuffled_rows),
                                span(in.shuffled_columns), span(in.even_columns)});
#else
  return {};
#endif
}

void measure(const char* matrix, double bandwidth) {
  const Inputs inputs = load(matrix);
  const auto peers = peer_calls(inputs);
  for (const Case& one : cases_of(inputs)) {
    const Count entries = one.call();
    const double time = median_milliseconds(one.call);
    const double floor = static_cast<double>(one.floor_bytes + one.bytes_per_entry * entries) / bandwidth;
    std::printf("%s\t%s\t%.3f\t%.1f", matrix, one.name, time, time / floor);
    if (const auto peer = peers.find(one.name); peer != peers.end()) {
      if (peer->second() != entries)
        throw std::runtime_error(one.name + std::string(": the entry counts differ"));
      std::printf("\t%.3f", median_milliseconds(peer->second));
    }
    std::printf("\n");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc < 2) throw std::invalid_argument("usage: riffle-everyday MATRIX...");
  const double bandwidth = copied_bytes_per_millisecond();
  std::printf("matrix\toperation\tms\tfloors\tgraphblas_ms\n");
  for (int argument = 1; argument < argc; ++argument) measure(argv[argument], bandwidth);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
