// One public call with seeded operands, in a form that a test can repeat, break and compare.
#pragma once

#include <riffle/csr_storage.hpp>
#include <riffle/memory.hpp>

#include "faults/failing_heap.hpp"
#include "support/dense.hpp"
#include "support/support.hpp"

namespace riffle::test {

/// The factor by which RIFFLE_THOROUGHNESS, in the environment, multiplies the number of seeded cases.
inline int thoroughness() {
  const char* text = std::getenv("RIFFLE_THOROUGHNESS");
  return text == nullptr ? 1 : std::stoi(text);
}

/// The elements of several arrays, one after another.
using Snapshot = std::vector<double>;

/// Makes a call's operands, and remembers them. What it makes depends on the seed and the size alone.
template <class Exec>
class Stage {
 public:
  using Action = std::function<void()>;

  Stage(const Exec& exec, std::uint64_t seed, Count size)
      : exec_(exec), random_(seed), size_(size), base_(pick({IndexBase::zero, IndexBase::one})) {}

  [[nodiscard]] const Exec& exec() const { return exec_; }
  void move_to(const Exec& exec) { exec_ = exec; }
  [[nodiscard]] IndexBase base() const { return base_; }

  Count below(Count bound) { return test::below(random_, bound); }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[below(std::ssize(choices))];
  }
  double factor() { return pick({0.0, 1.0, -0.3}); }
  /// At least 1. Some are far smaller than the others, which makes tall and wide matrices.
  Count dimension() { return 1 + below(below(5) == 0 ? size_ / 50 + 2 : size_); }

  Csr<double> host_matrix(Count rows, Count cols) {
    Csr<double> a = random_matrix<double>(random_, rows, cols, pick({1, 2, 4, 9, 20}));
    if (below(6) == 0) {
      for (Count left = below(3 * size_); left > 0; --left)
        a.push(below(cols), random_value<double>(random_));
      a.offsets.back() = a.nnz();
    }
    return a;
  }

  auto matrix(const Csr<double>& host) {
    auto a = upload(exec_, host, base_);
    watch(inputs_, a.row_offsets());
    watch(inputs_, a.columns());
    watch(inputs_, a.values());
    return a;
  }
  auto matrix(Count rows, Count cols) { return matrix(host_matrix(rows, cols)); }
  auto matrix(Count rows) { return matrix(rows, dimension()); }
  auto matrix() { return matrix(dimension()); }
  auto square() {
    const Count size = dimension();
    return matrix(size, size);
  }
  /// Every diagonal entry is stored, and outweighs its row.
  auto dominant() {
    const Count size = dimension();
    const Csr<double> rest = host_matrix(size, size);
    Csr<double> a{size, size};
    for (Count row = 0; row < size; ++row) {
      a.push(row, 1e7);
      for (Count at = rest.offsets[row]; at < rest.offsets[row + 1]; ++at)
        a.push(rest.columns[at], rest.values[at]);
      a.end_row();
    }
    return matrix(a);
  }

  template <class T>
  auto input(const std::vector<T>& items) {
    auto view = upload(exec_, items);
    watch(inputs_, view);
    return view;
  }
  auto vector(Count size) { return input(random_values<double>(random_, size)); }
  /// Numbers below `bound`, counted from the base.
  auto list(Count size, Count bound) {
    std::vector<int> items(size);
    for (int& item : items) item = static_cast<int>(below(bound)) + static_cast<int>(base_);
    return input(items);
  }
  auto dense(Count rows, Count cols) {
    const auto host = random_dense<double>(random_, rows, cols, layout());
    return host.over(input(host.elements));
  }

  template <class T = double>
  auto room(Count size) {
    const std::vector<T> sevens(size, 7);
    auto view = upload(exec_, sevens);
    watch(outputs_, view);
    restorers_.emplace_back([=, this] {
      if (size > 0) detail::device_of(exec_).write_bytes(view.data(), sevens.data(), size * sizeof(T));
    });
    return view;
  }
  auto dense_room(Count rows, Count cols) {
    const auto host = random_dense<double>(random_, rows, cols, layout());
    return host.over(room(std::ssize(host.elements)));
  }
  /// The caller's arrays for a result of exactly this size.
  auto storage(Count rows, Count nnz) {
    const auto offsets = room<int>(rows + 1);
    const auto columns = room<int>(nnz);
    return into(offsets, columns, room(nnz));
  }

  /// Adds what a call has returned to the outputs, which ends any shortage of memory.
  template <class... Results>
  void keep(const Results&... results) {
    FailingHeap::stop();
    (keep_one(results), ...);
    finish_reading();
  }

  /// Comes before results go back to the pool. A thread sanitizer cannot see the reference count inside
  /// Kokkos that orders their reuse, but it sees the pool's lock.
  void finish_reading() const { memory_usage(exec_); }

  /// Puts the outputs back as they were before the call.
  void restore() {
    kept_.clear();
    for (const Action& restorer : restorers_) restorer();
  }

  [[nodiscard]] Snapshot inputs() const { return read(inputs_, {}); }
  [[nodiscard]] Snapshot outputs() const { return read(outputs_, kept_); }

 private:
  using Readers = std::vector<std::function<void(Snapshot&)>>;

  Storage layout() { return pick({Storage::by_rows, Storage::by_columns, Storage::shifted_rows}); }

  template <class View>
  void append(Snapshot& to, const View& view) const {
    for (const auto item : download(exec_, view)) to.push_back(static_cast<double>(item));
  }
  template <class View>
  void watch(Readers& readers, const View& view) {
    readers.emplace_back([this, view](Snapshot& to) { append(to, view); });
  }
  static Snapshot read(const Readers& readers, Snapshot snapshot) {
    for (const auto& reader : readers) reader(snapshot);
    return snapshot;
  }

  template <class Result>
  void keep_one(const Result& result) {
    if constexpr (std::is_arithmetic_v<Result>) {
      kept_.push_back(static_cast<double>(result));
    } else if constexpr (Kokkos::is_view_v<Result>) {
      append(kept_, result);
    } else {
      keep(result.cols(), result.row_offsets(), result.columns());
      if constexpr (requires { result.values(); }) keep(result.values());
    }
  }

  Exec exec_;
  Random random_;
  Count size_;
  IndexBase base_;
  Readers inputs_;
  Readers outputs_;
  std::vector<Action> restorers_;
  Snapshot kept_;
};

template <class Exec>
struct Call {
  const char* name;
  /// Makes the operands, and returns the call on them.
  typename Stage<Exec>::Action (*prepare)(Stage<Exec>& stage);
};

template <class Exec>
std::vector<Call<Exec>> kernel_calls();
template <class Exec>
std::vector<Call<Exec>> everyday_calls();

/// Every operation, in the same order for each executor.
template <class Exec>
const std::vector<Call<Exec>>& all_calls() {
  static const auto calls = [] {
    auto both = kernel_calls<Exec>();
    std::ranges::copy(everyday_calls<Exec>(), std::back_inserter(both));
    return both;
  }();
  return calls;
}

template <class Exec>
Snapshot outputs_of(const Exec& exec, std::size_t call, std::uint64_t seed, Count size) {
  Stage<Exec> stage(exec, seed, size);
  const auto action = all_calls<Exec>()[call].prepare(stage);
  action();
  stage.finish_reading();
  return stage.outputs();
}

}  // namespace riffle::test
