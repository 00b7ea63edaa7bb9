// Micro-benchmarks of segmented merge, on Kokkos's default space or its host space. Prints a table for
// plot.py.
//
// usage: riffle-micro [default|host] [ENTRIES]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <riffle/add.hpp>
#include <riffle/segmented_merge.hpp>
#include <riffle/segmented_sort.hpp>
#include <riffle/transpose.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using riffle::MergeMethod;

constexpr int samples = 5;
constexpr double bytes_per_entry = 2 * (sizeof(int) + sizeof(double));

double milliseconds_since(Clock::time_point start) {
  Kokkos::fence();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

template <class Call>
double median_milliseconds(const Call& call) {
  (void)call();
  Kokkos::fence();
  std::vector<double> times;
  for (int sample = 0; sample < samples; ++sample) {
    const auto start = Clock::now();
    (void)call();
    times.push_back(milliseconds_since(start));
  }
  std::ranges::sort(times);
  return times[samples / 2];
}

template <class Exec>
void print(const char* benchmark, const char* series, double x, double y) {
  std::printf("%s\t%s\t%s\t%g\t%g\n", Exec::name(), benchmark, series, x, y);
  std::fflush(stdout);
}

template <class Exec>
Kokkos::View<int*, Exec> on_device(const std::vector<int>& items) {
  const Kokkos::View<int*, Exec> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, "micro"), items.size());
  Kokkos::deep_copy(view, Kokkos::View<const int*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

struct Shape {
  std::vector<int> segment_offsets{0};
  std::vector<int> run_offsets{0};
  std::vector<int> entry_offsets{0};

  void add_segment(int runs, int run_length) {
    segment_offsets.push_back(segment_offsets.back() + runs);
    for (int run = 0; run < runs; ++run) run_offsets.push_back(entries() + run_length);
    entry_offsets.push_back(entries());
  }
  [[nodiscard]] int entries() const { return run_offsets.back(); }
};

Shape even_shape(int entries, int runs, int run_length) {
  Shape shape;
  while (shape.entries() + runs * run_length <= entries) shape.add_segment(runs, run_length);
  return shape;
}

/// Segments of `runs` runs whose lengths follow a power law or, with no `runs`, of runs of 16 whose number
/// does.
Shape skewed_shape(int entries, int runs) {
  std::mt19937 random(1);
  Shape shape;
  while (entries - shape.entries() >= std::max(runs, 16)) {
    const int most = std::min((entries - shape.entries()) / (runs > 0 ? runs : 16), 1 << 14);
    const int drawn =
        static_cast<int>(std::min<std::int64_t>(most, (std::int64_t{1} << 32) / (random() + 1)));
    shape.add_segment(runs > 0 ? runs : drawn, runs > 0 ? drawn : 16);
  }
  return shape;
}

/// Random 32-bit keys in sorted runs, with a double for each.
template <class Exec>
class Problem {
 public:
  Problem(const Kokkos::View<int*, Exec>& random_keys, const Shape& shape)
      : segments_(on_device<Exec>(shape.segment_offsets)),
        runs_(on_device<Exec>(shape.run_offsets)),
        entry_offsets_(on_device<Exec>(shape.entry_offsets)),
        keys_("keys", shape.entries()),
        keys_out_("keys_out", shape.entries()),
        values_("values", shape.entries()),
        values_out_("values_out", shape.entries()) {
    riffle::segmented_sort(Exec(), runs_, Kokkos::subview(random_keys, std::pair(0, shape.entries())), keys_);
  }

  void merge(MergeMethod method) const {
    riffle::segmented_merge(Exec(), segments_, runs_, keys_, values_, keys_out_, values_out_,
                            {.check = riffle::SegmentCheck::skip, .method = method});
  }
  void sort() const {
    riffle::segmented_sort(Exec(), entry_offsets_, keys_, values_, keys_out_, values_out_,
                           {.check = riffle::SegmentCheck::skip});
  }
  [[nodiscard]] double time(MergeMethod method) const {
    return median_milliseconds([&] { merge(method); });
  }

 private:
  Kokkos::View<int*, Exec> segments_, runs_, entry_offsets_, keys_, keys_out_;
  Kokkos::View<double*, Exec> values_, values_out_;
};

/// The sort is of random keys in segments of the same size: what ignoring the runs would cost.
template <class Exec>
void merge_against_sort(const Kokkos::View<int*, Exec>& keys) {
  const int entries = keys.extent_int(0);
  for (const int segment : {1024, 65536}) {
    const std::string name = "segments of " + std::to_string(segment);
    const Problem<Exec> unsorted(keys, even_shape(entries, segment, 1));
    const double sort = median_milliseconds([&] { unsorted.sort(); });
    for (int run_length = segment / 2; run_length >= 1; run_length /= 8) {
      const Problem<Exec> problem(keys, even_shape(entries, segment / run_length, run_length));
      print<Exec>(name.c_str(), "tiles", run_length, problem.time(MergeMethod::tiles));
      print<Exec>(name.c_str(), "rounds", run_length, problem.time(MergeMethod::rounds));
      print<Exec>(name.c_str(), "sort", run_length, sort);
    }
  }
}

template <class Exec>
void segment_sizes(const Kokkos::View<int*, Exec>& keys) {
  const int entries = keys.extent_int(0);
  for (int run_length = 1; run_length <= entries / 8; run_length *= run_length < 2048 ? 2 : 32) {
    print<Exec>("sizes", "even", 8.0 * run_length,
                Problem<Exec>(keys, even_shape(entries, 8, run_length)).time(MergeMethod::tiles));
  }
}

/// As many entries and as many runs to a segment, shared out in three ways.
template <class Exec>
void skewed_segments(const Kokkos::View<int*, Exec>& keys) {
  const int entries = keys.extent_int(0);
  constexpr int million = 1 << 20;
  for (const int runs : {2, 8}) {
    const auto time = [&](const char* series, const Shape& shape) {
      print<Exec>("skew", series, runs, Problem<Exec>(keys, shape).time(MergeMethod::tiles));
    };
    time("tiny segments", even_shape(entries, runs, std::max(1, entries / million / runs)));
    time("one segment", even_shape(entries, runs, entries / runs));
    time("power law", skewed_shape(entries, runs));
  }
}

/// Two matrices with the same number of entries: a diagonal with its two neighbours, or with row 0 and column
/// 0.
template <class Exec>
void skewed_rows() {
  constexpr int size = 1000000;
  for (const bool arrow : {false, true}) {
    std::vector<int> offsets{0};
    std::vector<int> columns;
    for (int row = 0; row < size; ++row) {
      if (row > 0) columns.push_back(arrow ? 0 : row - 1);
      const int end = !arrow ? std::min(row + 2, size) : row == 0 ? size : row + 1;
      for (int column = row; column < end; ++column) columns.push_back(column);
      offsets.push_back(static_cast<int>(columns.size()));
    }
    const auto matrix = [&] {
      return riffle::csr_matrix(Exec(), size, size, on_device<Exec>(offsets), on_device<Exec>(columns),
                                Kokkos::View<double*, Exec>("values", columns.size()));
    };
    const auto a = matrix();
    const auto b = matrix();
    const char* name = arrow ? "arrow" : "tridiagonal";
    print<Exec>("add", name, size, median_milliseconds([&] { return riffle::add(Exec(), a, b); }));
    print<Exec>("transpose", name, size, median_milliseconds([&] { return riffle::transpose(Exec(), a); }));
  }
}

/// Times the launches of one label, through the callbacks of Kokkos Tools.
class RoundTimer {
 public:
  template <class Call>
  static std::vector<double> run(const Call& call) {
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(begin);
    Kokkos::Tools::Experimental::set_end_parallel_for_callback(end);
    call();
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
    Kokkos::Tools::Experimental::set_end_parallel_for_callback(nullptr);
    return std::move(times);
  }

 private:
  static void begin(const char* label, std::uint32_t /*device*/, std::uint64_t* is_round) {
    *is_round = std::string_view(label) == "riffle::merge::round" ? 1 : 0;
    Kokkos::fence();
    start = Clock::now();
  }
  static void end(std::uint64_t is_round) {
    if (is_round != 0) times.push_back(milliseconds_since(start));
  }

  static inline Clock::time_point start;
  static inline std::vector<double> times;
};

/// Every lane has the same number of outputs, so the share of lanes that merge, and do not merely copy, is
/// the share of entries whose run has a partner. It and the bytes follow from the offsets.
template <class Exec>
void each_round(const Kokkos::View<int*, Exec>& keys) {
  const int entries = keys.extent_int(0);
  const Shape shape = skewed_shape(entries, 0);
  const Problem<Exec> problem(keys, shape);
  const double tiles = problem.time(MergeMethod::tiles);
  problem.merge(MergeMethod::rounds);
  const std::vector<double> times = RoundTimer::run([&] { problem.merge(MergeMethod::rounds); });
  for (std::size_t round = 0; round < times.size(); ++round) {
    const int width = 1 << round;
    double merged = 0;
    for (std::size_t segment = 0; segment + 1 < shape.segment_offsets.size(); ++segment) {
      const int last = shape.segment_offsets[segment + 1];
      for (int run = shape.segment_offsets[segment]; run + width < last; run += 2 * width) {
        merged += shape.run_offsets[std::min(last, run + 2 * width)] - shape.run_offsets[run];
      }
    }
    const auto number = static_cast<double>(round + 1);
    print<Exec>("rounds", "active", number, merged / shape.entries());
    print<Exec>("rounds", "bytes moved", number, bytes_per_entry * shape.entries());
    print<Exec>("rounds", "bytes merged", number, bytes_per_entry * merged);
    print<Exec>("rounds", "ms", number, times[round]);
  }
  print<Exec>("rounds", "tiles ms", 0, tiles);
}

template <class Exec>
void run_all(int entries) {
  std::minstd_rand random(2);
  std::vector<int> drawn(entries);
  for (int& key : drawn) key = static_cast<int>(random());
  const auto keys = on_device<Exec>(drawn);
  std::puts("backend\tbenchmark\tseries\tx\ty");
  skewed_segments(keys);
  skewed_rows<Exec>();
  each_round(keys);
  segment_sizes(keys);
  merge_against_sort(keys);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::string_view space = argc > 1 ? argv[1] : "default";
  if (argc > 3 || (space != "default" && space != "host"))
    throw std::invalid_argument("usage: riffle-micro [default|host] [ENTRIES]");
  const int entries = argc > 2 ? std::stoi(argv[2]) : 1 << 23;
  if (entries < (1 << 16) || entries > (1 << 30))
    throw std::invalid_argument("ENTRIES must be from 2^16 to 2^30");
  space == "host" ? run_all<Kokkos::DefaultHostExecutionSpace>(entries)
                  : run_all<Kokkos::DefaultExecutionSpace>(entries);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "riffle-micro: %s\n", error.what());
  return 1;
}
