// Segments of at most two runs, on one lane. Where the runs take turns in a way that a CPU learns to
// predict, as the rows of a mesh do, a merge with branches from input to output beats any tile.
#pragma once

#include "merge/tile.hpp"

namespace riffle::detail {

template <class Order>
class RunPairs {
 public:
  /// The segments from `first` up to `end`.
  RIFFLE_INLINE RunPairs(const MergeJob<Order>& job, Count first, Count end)
      : job_(job), first_(first), end_(end) {}

  [[nodiscard]] RIFFLE_INLINE bool suit() const {
    const Segments& segments = job_.segments;
    const int most_words = job_.payload.from == nullptr ? 0 : 1;
    if (!segments.has_runs() || first_ >= end_ || job_.payload.words > most_words) return false;
    for (Count segment = first_; segment < end_; ++segment) {
      if (segments.offsets[segment + 1] - segments.offsets[segment] > 2) return false;
    }
    return are_predictable();
  }

  RIFFLE_INLINE void merge() const {
    if (job_.payload.words == 0) merge_moving([](Count /*from*/, Count /*to*/) {});
    with_word_type(job_.payload, [&]<class Word>(Word) RIFFLE_INLINED {
      const auto* values = static_cast<const Word*>(job_.payload.from);
      auto* values_out = static_cast<Word*>(job_.payload.to);
      merge_moving([=](Count from, Count to) { values_out[to] = values[from]; });
    });
  }

 private:
  struct Pair {
    Count left;
    Count middle;
    Count end;
  };

  [[nodiscard]] static RIFFLE_INLINE Pair pair_of(const Segments& segments, Count segment) {
    const Count run = segments.offsets[segment];
    const Count end_run = segments.offsets[segment + 1];
    return {segments.run_offsets[run], segments.run_offsets[smaller(run + 1, end_run)],
            segments.run_offsets[end_run]};
  }

  /// A bit for each of a merge's first steps, set if it takes from the right run.
  struct Turns {
    std::uint32_t bits;
    int steps;
  };

  [[nodiscard]] RIFFLE_INLINE Turns turns_of(Count segment) const {
    auto [left, middle, end] = pair_of(job_.segments, segment);
    Turns turns{0, 0};
    for (Count right = middle; turns.steps < 24 && left < middle && right < end; ++turns.steps) {
      const bool takes_right =
          job_.order.less(job_.order.rank(job_.keys[right]), job_.order.rank(job_.keys[left]));
      turns.bits |= std::uint32_t{takes_right} << turns.steps;
      right += takes_right;
      left += !takes_right;
    }
    return turns;
  }

  // A turn is no surprise if it repeats a recent one, or a nearby segment's. The distance suits meshes with
  // one, two, three or six rows to a node.
  [[nodiscard]] RIFFLE_INLINE bool are_predictable() const {
    constexpr int samples = 3;
    constexpr int distance = 3;
    int surprises = 0;
    int steps = 0;
    for (int sample = 0; sample < samples; ++sample) {
      const Count segment = first_ + (end_ - first_) * sample / samples;
      const Turns own = turns_of(segment);
      const auto misses = [&](std::uint32_t guess) {
        return count_bits((own.bits ^ guess) & ((1U << own.steps) - 1));
      };
      int fewest = smaller(misses(own.bits << 1), misses(own.bits << 2));
      if (segment + distance < end_) fewest = smaller(fewest, misses(turns_of(segment + distance).bits));
      surprises += fewest;
      steps += own.steps;
    }
    return 4 * surprises <= steps;
  }

  template <class MoveValue>
  RIFFLE_INLINE void merge_moving(const MoveValue& move_value) const {
    // Local copies, which the stores cannot alias.
    const MergeJob<Order> job = job_;
    for (Count segment = first_, last = end_; segment < last; ++segment) {
      auto [left, middle, end] = pair_of(job.segments, segment);
      Count right = middle;
      Count out = left;
      const auto take = [&](Count& from) {
        job.keys_out[out] = job.keys[from];
        move_value(from++, out++);
      };
      if (left < middle && right < end) {
        auto left_rank = job.order.rank(job.keys[left]);
        auto right_rank = job.order.rank(job.keys[right]);
        while (true) {
          if (job.order.less(right_rank, left_rank)) {
            take(right);
            if (right == end) break;
            right_rank = job.order.rank(job.keys[right]);
          } else {
            take(left);
            if (left == middle) break;
            left_rank = job.order.rank(job.keys[left]);
          }
        }
      }
      for (Count rest = left < middle ? left : right; out < end;) take(rest);
    }
  }

  const MergeJob<Order>& job_;
  Count first_;
  Count end_;
};

}  // namespace riffle::detail
