// The values of the rows that go by segmented merge: form the products in merged order, then add each
// entry's terms left to right.
#pragma once

#include "spgemm/merged_pattern.hpp"
#include "spgemm/task_span.hpp"

namespace riffle::detail {

template <class Device, class Value, class Offset, class Index>
struct SumMergedTerms {
  using Team = TeamOf<Device, SpgemmTuning<Device>::value_lanes>;
  using Warp = typename Team::Warp;
  static constexpr int stage_steps = 8;
  static constexpr int stage_size = stage_steps * Warp::lanes;
  struct Scratch {
    Value stages[Team::warps][stage_size];
  };

  MergedRef<Offset, Index> merged;
  PatternRef<Offset, Index> c;
  ProductValues<Value> values;
  const Value* terms;
  const std::int32_t* term_offsets;
  Count results;
  int results_per_warp;

  /// The additions of one entry are a serial chain. The warp fetches ahead, so that they are all it waits
  /// for.
  RIFFLE_INLINE Value sum_together(const Warp& warp, Value* stage, Count begin, Count end) const {
    Value fetched[stage_steps];
    const auto fetch = [&](Count first) {
      RIFFLE_UNROLL
      for (int step = 0; step < stage_steps; ++step) {
        const Count at = first + step * Warp::lanes + warp.lane();
        fetched[step] = at < end ? terms[at] : Value{};
      }
    };
    fetch(begin);
    Value sum{};
    for (Count first = begin; first < end; first += stage_size) {
      warp.sync();
      RIFFLE_UNROLL
      for (int step = 0; step < stage_steps; ++step) stage[step * Warp::lanes + warp.lane()] = fetched[step];
      warp.sync();
      fetch(first + stage_size);
      // A sum from +0 is never -0, so the zeros that pad the last step change nothing.
      for (int step = 0; step < smaller<Count>(stage_size, end - first); step += Warp::lanes) {
        RIFFLE_UNROLL
        for (int item = 0; item < Warp::lanes; ++item) sum += stage[step + item];
      }
    }
    return sum;
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Warp warp = team.warp();
    const Count first = (tile * Team::warps + team.warp_index()) * results_per_warp;
    const Count last = smaller(results, first + results_per_warp);
    for (Count result = first + warp.lane(); result - warp.lane() < last; result += Warp::lanes) {
      const std::int32_t begin = result < last ? term_offsets[result] : 0;
      const std::int32_t end = result < last ? term_offsets[result + 1] : 0;
      const bool is_long = Warp::lanes > 1 && end - begin > 2 * Warp::lanes;
      Value sum{};
      for (std::int32_t at = begin; !is_long && at < end; ++at) sum += terms[at];
      for (std::uint32_t owners = warp.ballot(is_long); owners != 0; owners &= owners - 1) {
        const int owner = lowest_bit(owners);
        const Value chain = sum_together(warp, scratch.stages[team.warp_index()], warp.shuffle(begin, owner),
                                         warp.shuffle(end, owner));
        if (warp.lane() == owner) sum = chain;
      }
      if (result < last) values.c[merged.place_of(result, c.offsets, c.base)] = scaled(values.alpha, sum);
    }
  }
};

template <class Device, class Value, class Offset, class Index>
void sum_merged_rows(const Device& device, const ValueJob<Value, Offset, Index>& job,
                     const MergedProducts<Offset, Index>& merged, Value* terms) {
  if (merged.results == 0) return;
  const MergedRef<Offset, Index> ref(job.factors, merged);
  const ProductValues<Value> values = job.values;
  const std::int32_t* order = merged.order.data();
  for_each(
      device, "riffle::spgemm::expand_terms", merged.products, RIFFLE_LAMBDA(Count at) {
        const auto entries = ref.entries_of(order[at]);
        terms[at] = values.a[entries.a] * values.b[entries.b];
      });
  using Kernel = SumMergedTerms<Device, Value, Offset, Index>;
  const Count terms_per_warp = has_one_lane<Device> ? Device::Tuning::array_items : 256;
  const int results_per_warp =
      static_cast<int>(larger<Count>(1, terms_per_warp * merged.results / merged.products));
  launch(device, "riffle::spgemm::sum_merged_terms",
         divide_up<Count>(merged.results, results_per_warp * Kernel::Team::warps),
         Kernel{ref, job.c, values, terms, merged.term_offsets.data(), merged.results, results_per_warp});
}

}  // namespace riffle::detail
