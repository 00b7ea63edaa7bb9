// Sums over each column for teams of many lanes, whatever the pattern: the terms are dealt to hands of
// columns, and one team sums each hand.
#pragma once

#include "primitives/workspace.hpp"
#include "transpose/sum_hands.hpp"

namespace riffle::detail {

/// Estimates the most terms that one hand gets, from a sample.
template <class Device, class Offset, class Index>
struct WeighHands {
  using Tuning = typename Device::Tuning::Transpose::Deal;
  using Team = TeamOf<Device, Tuning::lanes>;
  static constexpr int items = 8;
  static constexpr int samples = Team::lanes * items;
  struct Scratch {
    int counts[Team::lanes];
    int most;
  };

  PatternRef<Offset, Index> a;
  Hands hands;
  Count* heaviest;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count /*tile*/) const {
    scratch.counts[team.lane()] = 0;
    if (team.lane() == 0) scratch.most = 0;
    unsigned columns[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      columns[step] = static_cast<unsigned>(a.column(sampled_place(step * Team::lanes + team.lane(), a.nnz)));
    }
    team.sync();
    for (const unsigned column : columns) team.scratch_add(scratch.counts + hands.hand_of(column), 1);
    team.sync();
    team.scratch_max(&scratch.most, scratch.counts[team.lane()]);
    team.sync();
    if (team.lane() == 0) *heaviest = scratch.most * a.nnz / samples;
  }
};

/// Whether no hand would keep its team for longer than a transpose takes. May wait.
template <class Device, class Offset, class Index>
bool hands_are_light(const Device& device, const PatternRef<Offset, Index>& a, Hands hands) {
  using Tuning = typename Device::Tuning::Transpose::Deal;
  const Count limit = Tuning::heaviest_hand(a.nnz);
  // A square matrix's columns are most often like its rows.
  if (larger(a.nnz / a.cols, a.rows == a.cols ? a.facts.longest_row : 0) > limit) return false;
  if (a.rows <= Tuning::unweighed_rows) return true;
  const Buffer<Count> heaviest(device, 1);
  launch(device, "riffle::weigh_hands", 1, WeighHands<Device, Offset, Index>{a, hands, heaviest.data()});
  return read_back(device, heaviest.data()) <= limit;
}

/// As `sum_columns`, unless the columns are too many, or some are very long.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
bool route_by_teams(const Device& device, const PatternRef<Offset, Index>& a, const TermsOf& terms_of,
                    const Finish& finish) {
  using Scalar = decltype(terms_of(0)(0));
  using Deal = DealTerms<Device, Scalar, Offset, Index, TermsOf>;
  using Tuning = typename Deal::Tuning;
  if (a.rows > largest<int> || !Tuning::pays(a.nnz, a.cols)) return false;
  Hands hands{0};
  while (hands.count() < Tuning::lanes && Tuning::needs_more(hands.count(), a.nnz, a.cols)) ++hands.bits;
  if (!hands_are_light(device, a, hands)) return false;

  const auto rounds = static_cast<int>(divide_up<Count>(a.cols, hands.count()));
  const Count tiles = divide_up<Count>(a.nnz, Deal::tile_size);
  const Buffer<Scalar> terms(device, a.nnz);
  const Buffer<std::uint16_t> words(device, a.nnz + tiles * (hands.count() + 1));
  const Count level_size = Count{rounds} * hands.count();
  const Buffer<Scalar> levels(device, level_size * ClosedRuns<Scalar>::levels_for(a.rows));
  const DealtTerms<Scalar> dealt{hands, tiles, terms.data(), words.data(), words.data() + a.nnz};
  launch(device, "riffle::deal_terms", tiles, Deal{a, terms_of, dealt});
  const auto sum = [&]<int TierBits>() {
    launch(device, "riffle::sum_hands", hands.count(),
           SumHands<Device, TierBits, Scalar, Offset, Finish>{
               dealt, a.cols, rounds, {level_size, levels.data()}, finish});
  };
  rounds <= Tuning::lanes ? sum.template operator()<0>() : sum.template operator()<Tuning::tier_bits>();
  return true;
}

}  // namespace riffle::detail
