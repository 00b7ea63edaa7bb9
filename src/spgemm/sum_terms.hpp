// The value phase from term lists: gather the two factors of each term, and add each entry's terms left to
// right. A tile is a fixed number of terms, and sums the entries that open in it, wherever they end.
#pragma once

#include "spgemm/merged_pattern.hpp"

namespace riffle::detail {

/// `Deep` spends registers on entries with thousands of terms, which would otherwise set the time.
template <class Device, bool Deep, class Value, class Offset, class Index>
struct SumTerms {
  using Tuning = SpgemmTuning<Device>;
  using Team = TeamOf<Device, Tuning::term_lanes>;
  using Warp = typename Team::Warp;
  static constexpr int tile_size = Tuning::term_tile;
  /// A warp stages more than its tile, so that its last entry usually ends there.
  static constexpr int stage_size = Tuning::term_stage;
  static constexpr int steps = stage_size / Warp::lanes;
  static constexpr int resident_teams = sizeof(Value) <= 8 && !Deep ? Tuning::resident_term_teams : 0;
  struct alignas(16) Stage {
    Value values[stage_size];
    std::uint16_t starts[stage_size + 1];
  };
  struct Scratch {
    Stage stages[Team::warps];
  };

  const Term* terms;
  const std::int32_t* entries_before;
  Count tiles;
  EntryPlaces<Offset, Index> place_of;
  ProductValues<Value> values;

  RIFFLE_INLINE void load_terms(const Warp& warp, Count first, Term (&own)[steps]) const {
    RIFFLE_UNROLL
    for (int step = 0; step < steps; ++step)
      own[step] = warp.load_once(terms + first + step * Warp::lanes + warp.lane());
  }

  RIFFLE_INLINE void stage_products(const Warp& warp, Stage& stage, const Term (&own)[steps]) const {
    Value products[steps];
    RIFFLE_UNROLL
    for (int step = 0; step < steps; ++step)
      products[step] = warp.load(values.a + own[step].a()) * warp.load(values.b + own[step].b);
    RIFFLE_UNROLL
    for (int step = 0; step < steps; ++step) stage.values[step * Warp::lanes + warp.lane()] = products[step];
  }

  /// Lists the slots at which entries open, then the end of the stage. Returns the number that open.
  static RIFFLE_INLINE int list_starts(const Warp& warp, Stage& stage, const Term (&own)[steps]) {
    int count = 0;
    RIFFLE_UNROLL
    for (int step = 0; step < steps; ++step) {
      const std::uint32_t openers = warp.ballot(own[step].opens());
      if (own[step].opens()) {
        stage.starts[count + count_bits(openers & warp.lanes_below())] =
            static_cast<std::uint16_t>(step * Warp::lanes + warp.lane());
      }
      count += count_bits(openers);
    }
    if (warp.lane() == 0) stage.starts[count] = stage_size;
    return count;
  }

  template <int Block>
  static RIFFLE_INLINE Value add_staged(const Stage& stage, int begin, int end, Value sum) {
    RIFFLE_NO_UNROLL
    for (; begin + Block <= end; begin += Block) {
      RIFFLE_UNROLL
      for (int item = 0; item < Block; ++item) sum += stage.values[begin + item];
    }
    RIFFLE_NO_UNROLL
    for (; begin < end; ++begin) sum += stage.values[begin];
    return sum;
  }

  /// One entry's additions are a serial chain.
  RIFFLE_INLINE Value finish_chain(const Warp& warp, Stage& stage, Count first, Value sum) const {
    Term own[steps];
    load_terms(warp, first, own);
    for (bool ends = false; !ends;) {
      warp.sync();
      stage_products(warp, stage, own);
      ends = list_starts(warp, stage, own) > 0;
      first += stage_size;
      if (!ends) load_terms(warp, first, own);
      if (Deep && !ends) return finish_long_chain(warp, stage, first, own, sum);
      warp.sync();
      sum = add_staged<16>(stage, 0, stage.starts[0], sum);
    }
    return sum;
  }

  /// The stage is full of the chain's products, and `own` holds the terms from `first` on. While one stage is
  /// added, the factors of the next and the terms of the one after are on their way.
  RIFFLE_INLINE Value finish_long_chain(const Warp& warp, Stage& stage, Count first, Term (&own)[steps],
                                        Value sum) const {
    for (;;) {
      Value a[steps];
      Value b[steps];
      int end = stage_size;
      RIFFLE_UNROLL
      for (int step = steps - 1; step >= 0; --step) {
        a[step] = warp.load(values.a + own[step].a());
        b[step] = warp.load(values.b + own[step].b);
        end = own[step].opens() ? step * Warp::lanes + warp.lane() : end;
      }
      end = warp.reduce_min(end);
      first += stage_size;
      if (end == stage_size) load_terms(warp, first, own);
      warp.sync();
      sum = add_staged<stage_size>(stage, 0, stage_size, sum);
      warp.sync();
      RIFFLE_UNROLL
      for (int step = 0; step < steps; ++step)
        stage.values[step * Warp::lanes + warp.lane()] = a[step] * b[step];
      if (end == stage_size) continue;
      warp.sync();
      return add_staged<16>(stage, 0, end, sum);
    }
  }

  RIFFLE_INLINE void sum_together(const Warp& warp, Stage& stage, Count tile) const {
    Term own[steps];
    load_terms(warp, tile * tile_size, own);
    const std::int32_t first_entry = warp.load(entries_before + tile);
    const int entries = warp.load(entries_before + tile + 1) - first_entry;
    if (entries == 0) return;
    stage_products(warp, stage, own);
    const int finished = smaller(entries, list_starts(warp, stage, own) - 1);
    warp.sync();
    for (int entry = warp.lane(); entry < finished; entry += Warp::lanes) {
      const Value sum = add_staged<4>(stage, stage.starts[entry], stage.starts[entry + 1], Value{});
      warp.store_once(values.c + place_of(first_entry + entry), scaled(values.alpha, sum));
    }
    if (finished == entries) return;
    const Value begun = add_staged<4>(stage, stage.starts[finished], stage_size, Value{});
    const Value sum = finish_chain(warp, stage, tile * tile_size + stage_size, begun);
    if (warp.lane() == 0) values.c[place_of(first_entry + finished)] = scaled(values.alpha, sum);
  }

  /// Adding in memory spares a branch that could not be foreseen.
  RIFFLE_INLINE void sum_alone(Value* __restrict sums, Count tile) const {
    const std::int32_t first_entry = entries_before[tile];
    const int entries = entries_before[tile + 1] - first_entry;
    if (entries == 0) return;
    const Value* __restrict a = values.a;
    const Value* __restrict b = values.b;
    const Term* term = terms + tile * tile_size;
    while (!term->opens()) ++term;
    for (int entry = 0; entry < entries; ++entry) sums[entry] = Value{};
    for (Count entry = 0; entry < entries - 1; ++term, entry += term->marked_a / Term::opening)
      sums[entry] += a[term->a()] * b[term->b];
    Value last{};
    do {
      last += a[term->a()] * b[term->b];
    } while (!(++term)->opens());
    sums[entries - 1] = last;
    const Value alpha = values.alpha;
    if (place_of.rows == nullptr) {
      for (int entry = 0; entry < entries; ++entry)
        values.c[first_entry + entry] = scaled(alpha, sums[entry]);
    } else {
      for (int entry = 0; entry < entries; ++entry)
        values.c[place_of(first_entry + entry)] = scaled(alpha, sums[entry]);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count team_tile) const {
    if constexpr (Team::lanes == 1) {
      sum_alone(scratch.stages[0].values, team_tile);
    } else if (const Count tile = team_tile * Team::warps + team.warp_index(); tile < tiles) {
      sum_together(team.warp(), scratch.stages[team.warp_index()], tile);
    }
  }
};

/// No entry has more than `longest_chain`.
template <class Device, class Value, class Offset, class Index>
void sum_terms(const Device& device, const TermLists& lists, Count longest_chain,
               const EntryPlaces<Offset, Index>& places, const ProductValues<Value>& values) {
  const auto run = [&]<class Kernel>(std::type_identity<Kernel>) {
    const Count tiles = divide_up<Count>(lists.size, Kernel::tile_size);
    launch(device, "riffle::spgemm::sum_terms", divide_up<Count>(tiles, Kernel::Team::warps),
           Kernel{lists.terms.data(), lists.entries_before.data(), tiles, places, values});
  };
  if constexpr (!has_one_lane<Device>) {
    if (longest_chain > lists.size / SpgemmTuning<Device>::terms_per_chained_term)
      return run(std::type_identity<SumTerms<Device, true, Value, Offset, Index>>{});
  }
  run(std::type_identity<SumTerms<Device, false, Value, Offset, Index>>{});
}

}  // namespace riffle::detail
