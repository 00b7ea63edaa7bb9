// Sums over each column for teams of many lanes, whatever the pattern: the terms are dealt to hands of
// columns, and one team sums each hand.
#pragma once

#include "primitives/for_each_warp.hpp"
#include "primitives/workspace.hpp"
#include "transpose/deal_terms.hpp"
#include "transpose/heavy_columns.hpp"
#include "transpose/sum_hands.hpp"
#include "transpose/weigh_hands.hpp"

namespace riffle::detail {

/// All but the hands is known only from a survey.
struct Route {
  Hands hands;
  HandWeights weights{};
  const unsigned* heavy_columns = nullptr;
  const int* heavy_hands = nullptr;
};

/// As `sum_columns`, unless the columns are too many, or a hand would keep its team for longer than a
/// transpose takes.
template <class Device, class Offset, class Index, class TermsOf, class Finish>
bool route_by_teams(const Device& device, const PatternRef<Offset, Index>& a, const Route& route,
                    const TermsOf& terms_of, const Finish& finish) {
  using Scalar = decltype(terms_of(0)(0));
  using Deal = DealTerms<Device, Scalar, Offset, Index, TermsOf>;
  using Tuning = typename Deal::Tuning;
  if (a.rows > largest<int> || !Tuning::pays(a.nnz, a.cols) ||
      larger(route.weights.heaviest, a.nnz / a.cols) > Tuning::heaviest_hand(a.nnz))
    return false;

  const Hands hands = route.hands;
  const int rounds = hands.rounds(a.cols);
  const Count tiles = divide_up<Count>(a.nnz, Deal::tile_size);
  const Buffer<Scalar> terms(device, a.nnz);
  DealtTerms<Scalar> dealt{hands, route.heavy_columns, tiles, terms.data(), nullptr, nullptr, nullptr};
  const Buffer<std::uint16_t> words(device, a.nnz + tiles * (dealt.piles() + 1));
  dealt.rounds = words.data();
  dealt.starts = words.data() + a.nnz;
  const Count level_size = Count{rounds} * hands.count();
  const Buffer<Scalar> levels(device, level_size * ClosedRuns<Scalar>::levels_for(a.rows));
  const bool prepares = Tuning::prepares(tiles, device.workers());
  const Buffer<int> numbers(device, prepares ? Tuning::lanes + tiles + 1 : 0);
  int* tile_rows = nullptr;
  if (prepares) {
    dealt.weights = numbers.data();
    tile_rows = numbers.data() + Tuning::lanes;
    for_each_warp(device, "riffle::prepare_deal", tiles + 1,
                  PrepareDeal<Offset>{
                      {a.offsets, a.rows, a.base}, Deal::tile_size, tile_rows, dealt.weights, Tuning::lanes});
  }
  launch(device, "riffle::deal_terms", tiles, Deal{a, terms_of, dealt, tile_rows});
  if (route.heavy_columns != nullptr)
    sum_heavy_columns(device, dealt, Deal::tile_size, smaller(a.rows, a.nnz), route.heavy_hands,
                      route.weights.heavy_count, finish);
  const auto sum = [&]<int TierBits>() {
    launch(device, "riffle::sum_hands", hands.count(),
           SumHands<Device, TierBits, Scalar, Offset, Finish>{
               dealt, a.cols, rounds, {level_size, levels.data()}, finish});
  };
  rounds <= Tuning::lanes ? sum.template operator()<0>() : sum.template operator()<Tuning::tier_bits>();
  return true;
}

}  // namespace riffle::detail
