// The product of a matrix in slices with a vector, for teams of many lanes.
#pragma once

#include "spmv/slice_product.hpp"

namespace riffle::detail {

/// A warp to a slice and a lane to a piece. With hot columns, one large team stays on each multiprocessor
/// and keeps their part of x in its scratch.
template <class Device, class Product, class Shape>
struct SlicesByWarps {
  using Format = typename Product::Format;
  using Index = typename Format::Index;
  using Value = typename Format::Value;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, Shape::lanes>;
  using Warp = typename Team::Warp;
  static_assert(Format::height == Warp::lanes && Warp::lanes == run_length);
  static constexpr int batch = sizeof(Scalar) + sizeof(Index) > 12 ? 4 : Shape::batch;
  static_assert(batch % 4 == 0 && batch <= Format::spare_steps);
  static constexpr int resident_teams = sizeof(Scalar) + sizeof(Index) <= 12 ? Shape::resident_teams : 1;
  static constexpr int hot_capacity = Shape::hot_bytes / sizeof(Wide<Scalar>);
  struct Scratch {
    Scalar hot_x[larger(hot_capacity, 1)];
  };

  /// One lane's place in a slice.
  template <ColumnCode Code>
  struct Walk {
    const Value* values;
    const Index* origins;
    const typename Format::template Difference<Code>* differences;
    int left;
    int place;

    RIFFLE_INLINE void advance() {
      values += batch * Warp::lanes;
      origins += batch;
      differences += batch * Warp::lanes;
      left -= batch;
    }
  };
  struct alignas(16) Origins {
    Index of_step[batch];
  };

  Product product;
  Count tiles;

  static Count tiles_for(const Device& device, const Format& slices) {
    const Count tiles = divide_up<Count>(slices.count, Team::warps);
    return hot_capacity > 0 ? smaller<Count>(tiles, device.workers() * Shape::resident_teams) : tiles;
  }

  /// Starts the loads of a batch of steps together, then adds their terms in order. A test before a load
  /// would keep it out of the batch, so the lanes read on past the ends of their pieces, and mask the terms.
  /// The barriers keep the compiler from putting loads off to save registers.
  template <ColumnCode Code>
  RIFFLE_INLINE void add_batch(const Warp& warp, const Scratch& scratch, const Walk<Code>& walk,
                               Scalar& sum) const {
    constexpr bool uses_hot = Code == ColumnCode::full && hot_capacity > 0;
    Origins origins{};
    Index column[batch];
    Value value[batch];
    Scalar x[batch];
    if constexpr (Code != ColumnCode::full)
      origins = warp.load_once(reinterpret_cast<const Origins*>(walk.origins));
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i)
      column[i] =
          Code == ColumnCode::diagonal ? walk.place : warp.load_once(walk.differences + i * Warp::lanes);
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) value[i] = warp.load_once(walk.values + i * Warp::lanes);
    warp.sync();
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      column[i] = i < walk.left ? column[i] + origins.of_step[i] : 0;
      x[i] = warp.load(product.x + (uses_hot ? larger<Index>(column[i], 0) : column[i]));
    }
    warp.sync();
    RIFFLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (uses_hot && column[i] < 0) x[i] = scratch.hot_x[~column[i]];
      const Scalar added = sum + as_factor<Scalar>(value[i], false) * x[i];
      sum = i < walk.left ? added : sum;
    }
  }

  template <ColumnCode Code>
  RIFFLE_INLINE Scalar sum_piece(const Warp& warp, const Scratch& scratch, SliceHeader header,
                                 Slot slot) const {
    const Format& slices = product.slices;
    Walk<Code> walk{slices.values(header) + warp.lane(), slices.origins(header),
                    slices.template differences<Code>(header) + warp.lane(), slot.length(), slot.place};
    Scalar total{};
    Scalar run{};
    RIFFLE_NO_UNROLL
    for (int step = 0; step < header.steps(); step += batch, walk.advance()) {
      if (step % run_length == 0) {
        total += run;
        run = {};
      }
      add_batch(warp, scratch, walk, run);
    }
    return total + run;
  }

  RIFFLE_INLINE void multiply(const Warp& warp, const Scratch& scratch, Count slice) const {
    const Format& slices = product.slices;
    const SliceHeader header = warp.load(slices.headers + slice);
    const Slot slot = warp.load_once(slices.slots + slice * Warp::lanes + warp.lane());
    Scalar sum{};
    with_code(header.code(),
              [&](auto code) RIFFLE_INLINED { sum = sum_piece<code>(warp, scratch, header, slot); });
    product.deliver(slice, slot, sum);
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count first = tile * Team::warps + team.warp_index();
    if constexpr (hot_capacity == 0) {
      if (first < product.slices.count) multiply(team.warp(), scratch, first);
    } else {
      for (int place = team.lane(); place < product.hot_count; place += Team::lanes)
        scratch.hot_x[place] = team.load(product.hot_x + place);
      team.sync();
      // Slices shorten along a window, so a warp moves on by an odd number to get some of each length.
      const Count stride = tiles * Team::warps - 1;
      if (first == stride) return;
      RIFFLE_NO_UNROLL
      for (Count slice = first; slice < product.slices.count; slice += stride)
        multiply(team.warp(), scratch, slice);
    }
  }
};

}  // namespace riffle::detail
