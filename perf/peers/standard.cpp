// The C++ standard library as a contender for merging: segments are shared among OpenMP threads, and
// each is sorted by std::stable_sort or merged in rounds by std::merge. A segment too large to share out
// is done by all threads, through libstdc++'s parallel forms of the same calls.
#include <algorithm>
#include <parallel/algorithm>

#include "compare/contender.hpp"

namespace riffle::peers {
namespace {

struct Entry {
  int key;
  double value;
  bool operator<(const Entry& other) const { return key < other.key; }
};

class MergeTrial : public compare::Trial {
 public:
  MergeTrial(const compare::Problem& problem, std::string_view method, int threads)
      : problem_(problem),
        sorts_(method == "stable_sort"),
        threads_(threads),
        run_offsets_(problem.a.offsets.as<int>()),
        keys_(std::make_unique_for_overwrite<int[]>(size())),
        values_(std::make_unique_for_overwrite<double[]>(size())) {}

  void run() override {
    const int* offsets = problem_.segment_offsets.as<int>();
    const int segments = static_cast<int>(problem_.segment_offsets.size) - 1;
    const std::int64_t large = std::max<std::int64_t>(problem_.a.entries() / threads_, 1 << 14);
    const int chunk = std::max(1, segments / (64 * threads_));
    std::vector<int> large_segments;
#pragma omp parallel num_threads(threads_)
    {
      std::vector<Entry> scratch;
#pragma omp for schedule(dynamic, chunk)
      for (int segment = 0; segment < segments; ++segment) {
        const int length = offsets[segment + 1] - offsets[segment];
        if (length > large) {
#pragma omp critical
          large_segments.push_back(segment);
          continue;
        }
        scratch.resize(std::max(scratch.size(), 2 * static_cast<std::size_t>(length)));
        order_alone(segment, scratch.data(), scratch.data() + length);
      }
    }
    for (const int segment : large_segments) {
      order_together(segment);
    }
  }

  compare::Result result() override {
    return {{}, compare::array_of(keys_.get(), size()), compare::array_of(values_.get(), size())};
  }

 private:
  /// A segment's sorted runs, with positions counted from its start.
  struct Segment {
    const int* run_offsets;
    int runs;
    [[nodiscard]] int begin() const { return run_offsets[0]; }
    [[nodiscard]] int start_of(int run) const { return run_offsets[std::min(run, runs)] - begin(); }
    [[nodiscard]] int length() const { return start_of(runs); }
  };

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(problem_.a.entries()); }
  [[nodiscard]] Segment segment_at(int index) const {
    const int* first_runs = problem_.segment_runs.as<int>();
    return {run_offsets_ + first_runs[index], first_runs[index + 1] - first_runs[index]};
  }
  [[nodiscard]] Entry load(int i) const {
    return {problem_.a.indices.as<int>()[i], problem_.a.values.as<double>()[i]};
  }
  void store(int i, const Entry& entry) {
    keys_.get()[i] = entry.key;
    values_.get()[i] = entry.value;
  }

  /// Merges the `width` runs from `run` with the next `width`.
  template <class Merge>
  static void merge_pair(const Segment& segment, int run, int width, Entry* from, Entry* to, Merge merge) {
    Entry* middle = from + segment.start_of(run + width);
    merge(from + segment.start_of(run), middle, middle, from + segment.start_of(run + 2 * width),
          to + segment.start_of(run));
  }
  static constexpr auto serial_merge = [](auto... ranges) { std::merge(ranges...); };
  static constexpr auto parallel_merge = [](auto... ranges) { __gnu_parallel::merge(ranges...); };

  void order_alone(int index, Entry* entries, Entry* spare) {
    const Segment segment = segment_at(index);
    const int length = segment.length();
    for (int i = 0; i < length; ++i) {
      entries[i] = load(segment.begin() + i);
    }
    if (sorts_) {
      std::stable_sort(entries, entries + length);
    }
    for (int width = 1; !sorts_ && width < segment.runs; width *= 2) {
      for (int run = 0; run < segment.runs; run += 2 * width) {
        merge_pair(segment, run, width, entries, spare, serial_merge);
      }
      std::swap(entries, spare);
    }
    for (int i = 0; i < length; ++i) {
      store(segment.begin() + i, entries[i]);
    }
  }

  void order_together(int index) {
    const Segment segment = segment_at(index);
    const int length = segment.length();
    const auto scratch = std::make_unique_for_overwrite<Entry[]>(2 * static_cast<std::size_t>(length));
    Entry* entries = scratch.get();
    Entry* spare = entries + length;
#pragma omp parallel for num_threads(threads_)
    for (int i = 0; i < length; ++i) {
      entries[i] = load(segment.begin() + i);
    }
    if (sorts_) {
      __gnu_parallel::stable_sort(entries, entries + length);
    }
    for (int width = 1; !sorts_ && width < segment.runs; width *= 2) {
      merge_round_together(segment, width, entries, spare);
      std::swap(entries, spare);
    }
#pragma omp parallel for num_threads(threads_)
    for (int i = 0; i < length; ++i) {
      store(segment.begin() + i, entries[i]);
    }
  }

  void merge_round_together(const Segment& segment, int width, Entry* from, Entry* to) const {
    const int pairs = (segment.runs - 1) / (2 * width) + 1;
    if (pairs < 2 * threads_) {
      for (int pair = 0; pair < pairs; ++pair) {
        merge_pair(segment, 2 * width * pair, width, from, to, parallel_merge);
      }
      return;
    }
#pragma omp parallel for num_threads(threads_) schedule(guided)
    for (int pair = 0; pair < pairs; ++pair) {
      merge_pair(segment, 2 * width * pair, width, from, to, serial_merge);
    }
  }

  compare::Problem problem_;
  bool sorts_;
  int threads_;
  const int* run_offsets_;
  std::unique_ptr<int[]> keys_;
  std::unique_ptr<double[]> values_;
};

class StandardPeer : public compare::Contender {
 public:
  explicit StandardPeer(int threads) : threads_(threads) {}
  [[nodiscard]] compare::Identity identity() const override {
    return {"std", "libstdc++ " + std::to_string(_GLIBCXX_RELEASE), compare::Place::host, "openmp"};
  }
  [[nodiscard]] std::vector<std::string> methods(const compare::Problem& problem) const override {
    if (problem.kernel != compare::Kernel::segmented_merge || !problem.has_default_types()) {
      return {};
    }
    return {"merge", "stable_sort"};
  }
  std::unique_ptr<compare::Trial> prepare(const compare::Problem& problem, std::string_view method) override {
    return std::make_unique<MergeTrial>(problem, method, threads_);
  }

 private:
  int threads_;
};

}  // namespace
}  // namespace riffle::peers

extern "C" void riffle_add_peers(riffle::compare::Contenders& contenders, int threads) {
  contenders.push_back(std::make_unique<riffle::peers::StandardPeer>(threads));
}
