// The one order of additions for long reductions: terms are added left to right in runs of 32, and the
// runs' totals by the same rule.
//
// Every sum starts from +0, so no total is -0, and adding a total to +0 or +0 to a total keeps its bits.
// The steps below rely on that wherever they apply the rule once more than the length needs.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

inline constexpr int run_bits = 5;
inline constexpr int run_length = 1 << run_bits;
/// The terms behind one full run of run totals.
inline constexpr int group_length = run_length * run_length;

/// term(begin) + ... + term(end - 1), left to right.
template <class Position, class Term>
RIFFLE_INLINE auto sum_run(Position begin, std::type_identity_t<Position> end, const Term& term) {
  decltype(term(begin)) sum{};
  for (Position at = begin; at < end; ++at) sum += term(at);
  return sum;
}

/// Adds term(0), term(1) and so on, up to `Batch` or `size` terms, which it loads before it adds any.
template <int Batch, class T, class Term>
RIFFLE_INLINE void add_batch(T& sum, int size, const Term& term) {
  T terms[Batch];
  RIFFLE_UNROLL
  for (int at = 0; at < Batch; ++at) terms[at] = at < size ? term(at) : T{};
  RIFFLE_UNROLL
  for (const T& each : terms) sum += each;
}

/// For at most `group_length` terms.
template <class Position, class Term>
RIFFLE_INLINE auto sum_group(Position begin, std::type_identity_t<Position> end, const Term& term) {
  decltype(term(begin)) sum{};
  RIFFLE_NO_UNROLL
  for (; end - begin > run_length; begin += run_length) sum += sum_run(begin, begin + run_length, term);
  return sum + sum_run(begin, end, term);
}

/// Takes terms one at a time. It has no constructor, so that it can live in scratch: call `clear` first.
template <class T>
class RunningSum {
 public:
  RIFFLE_INLINE void clear() {
    count_ = 0;
    depth_ = 1;
    open_runs_[0] = T{};
  }

  RIFFLE_INLINE void add(T term) {
    open_runs_[0] += term;
    int level = 0;
    RIFFLE_COLD_LOOP
    for (Count count = ++count_; count % run_length == 0; count /= run_length, ++level) {
      if (level + 1 == depth_) open_runs_[depth_++] = T{};
      open_runs_[level + 1] += open_runs_[level];
      open_runs_[level] = T{};
    }
  }

  [[nodiscard]] RIFFLE_INLINE T total() const {
    T sum = open_runs_[0];
    RIFFLE_COLD_LOOP
    for (int level = 1; level < depth_; ++level) sum += open_runs_[level];
    return sum;
  }

 private:
  static constexpr int most_levels = 13;  // 32^13 exceeds any Count.
  T open_runs_[most_levels];
  Count count_;
  int depth_;
};

/// Takes the totals of a sum's runs one at a time. Only a sum of over 1,024 terms touches `groups`, so a
/// short one stays in registers. `groups` is clear before and after.
template <class T>
class RunTotals {
 public:
  RIFFLE_INLINE explicit RunTotals(RunningSum<T>& groups) : groups_(groups) {}

  RIFFLE_INLINE void add(const T& run) {
    group_ += run;
    if (++runs_ % run_length != 0) return;
    groups_.add(group_);
    group_ = T{};
  }

  /// Call once.
  RIFFLE_INLINE T finish() {
    if (runs_ < run_length) return group_;
    groups_.add(group_);
    const T total = groups_.total();
    groups_.clear();
    return total;
  }

 private:
  RunningSum<T>& groups_;
  T group_{};
  Count runs_ = 0;
};

/// Any number of terms, by one lane.
template <class Term>
RIFFLE_INLINE auto fixed_order_sum(Count begin, Count end, const Term& term) {
  if (end - begin <= run_length) return sum_run(begin, end, term);
  RunningSum<decltype(term(begin))> groups;
  groups.clear();
  for (; begin < end; begin += group_length)
    groups.add(sum_group(begin, smaller(end, begin + group_length), term));
  return groups.total();
}

/// Terms in scratch, spaced so that lanes that each walk a run hit different banks.
template <class T, int Size>
struct StagedTerms {
  T slots[Size + Size / run_length];

  RIFFLE_INLINE void set(unsigned at, T term) { slots[at + at / run_length] = term; }
  RIFFLE_INLINE T operator()(unsigned at) const { return slots[at + at / run_length]; }
};

template <class T, int Window>
struct SumScratch {
  static_assert(Window % group_length == 0);
  StagedTerms<T, Window> terms;
  StagedTerms<T, Window / run_length> run_totals;
  RunningSum<T> groups;
};

/// Any number of terms, by a whole team, which reads them a window at a time. Lane 0 gets the sum. A
/// barrier must separate the call from any earlier use of the scratch.
template <class Team, class T, int Window, class Term>
RIFFLE_INLINE T fixed_order_sum(const Team& team, SumScratch<T, Window>& scratch, Count begin, Count end,
                                const Term& term) {
  if constexpr (Team::lanes == 1) {
    return fixed_order_sum(begin, end, term);
  } else {
    constexpr int items = Window / Team::lanes;
    static_assert(Window % Team::lanes == 0 && items <= run_length);
    const int lane = team.lane();
    if (lane == 0) scratch.groups.clear();
    RIFFLE_NO_UNROLL
    for (; begin < end; begin += Window) {
      const int size = static_cast<int>(smaller<Count>(Window, end - begin));
      T terms[items];
      // Lanes past the end repeat the last term, so that no branch separates the loads.
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item)
        terms[item] = term(begin + smaller(item * Team::lanes + lane, size - 1));
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) scratch.terms.set(item * Team::lanes + lane, terms[item]);
      team.sync();
      const int runs = divide_up(size, run_length);
      if (lane < runs) {
        scratch.run_totals.set(
            lane, sum_run(lane * run_length, smaller(size, (lane + 1) * run_length), scratch.terms));
      }
      team.sync();
      if (team.warp_index() == 0) {
        const T group =
            sum_run(lane * run_length, smaller(runs, (lane + 1) * run_length), scratch.run_totals);
        for (int from = 0; from * run_length < runs; ++from) {
          const T total = team.warp().shuffle(group, from);
          if (lane == 0) scratch.groups.add(total);
        }
      }
    }
    return lane == 0 ? scratch.groups.total() : T{};
  }
}

}  // namespace riffle::detail
