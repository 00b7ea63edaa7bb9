// The product of a matrix in slices with a vector: a form for warps, and one for a single lane.
#pragma once

#include <riffle/detail/dense_ref.hpp>

#include "spmv/slice_format.hpp"
#include "team/pack.hpp"

namespace riffle::detail {

template <class FormatType, class ScalarType>
struct SliceProduct {
  using Format = FormatType;
  using Scalar = ScalarType;

  Format slices;
  const Scalar* x;
  const Scalar* hot_x;
  int hot_count;
  Update<Scalar> update;
  Scalar* y;
  Count first_run;
  Scalar* run_totals;

  RIFFLE_INLINE void deliver(Count slice, Slot slot, Scalar sum) const {
    if (!slot.present()) return;
    const Count first = Format::first_piece_of_window(slice);
    if (first < first_run) {
      update(y + first + slot.place, sum);
    } else {
      run_totals[first - first_run + slot.place] = sum;
    }
  }
};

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

  static Count tiles_for(const Device& device, const Format& slices, Count /*bytes*/) {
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

/// Where one lane finds x, and how.
enum class Reading : std::uint8_t { one_by_one, hot_columns, gathered };

/// One lane keeps a sum for each piece of a slice, so the sums overlap and fill the vector units.
template <class Device, class Product, Reading reading>
struct SlicesByOneLane {
  using Tuning = typename Device::Tuning::Spmv;
  using Format = typename Product::Format;
  using Index = typename Format::Index;
  using Value = typename Format::Value;
  using Scalar = typename Product::Scalar;
  using Team = TeamOf<Device, 1>;
  using Scratch = NoScratch;
  static constexpr bool vectorised = true;
  static constexpr int height = Format::height;
  static constexpr bool wide = reading == Reading::gathered;
  using Sums = Pack<Scalar, wide ? height * sizeof(Scalar) : 32>;
  static constexpr int packs = height / Sums::size;
  static_assert(height % Sums::size == 0);

  Product product;
  Count tiles;

  static Count tiles_for(const Device& device, const Format& slices, Count bytes) {
    return Tuning::tiles_for(device.workers(), slices.count * height + bytes / Count{sizeof(Value)});
  }

  /// read_x(step, slot) gives the pack of x for the slots from that one on.
  template <class ReadX>
  RIFFLE_INLINE void add_steps(const Team& team, SliceHeader header, Sums (&totals)[packs],
                               const ReadX& read_x) const {
    const Value* values = product.slices.values(header);
    const int steps = header.steps();
    // The slices ahead are prefetched at the pace at which this one is used.
    const auto* ahead = reinterpret_cast<const std::byte*>(values) + Tuning::prefetch_bytes;
    const int pace = Format::size_of(header) / larger(steps, 1);
    for (int step = 0; step < steps;) {
      Sums runs[packs] = {};
      for (const int end = smaller(steps, step + run_length); step < end; ++step, values += height) {
        for (unsigned at = 0; at <= height * sizeof(Value); at += 64) team.prefetch(ahead + at);
        ahead += pace;
        for (int pack = 0; pack < packs; ++pack) {
          const Value* own = values + pack * Sums::size;
          runs[pack] +=
              Sums::generate([own](int at) RIFFLE_INLINED { return as_factor<Scalar>(own[at], false); }) *
              read_x(step, pack * Sums::size);
        }
      }
      for (int pack = 0; pack < packs; ++pack) totals[pack] += runs[pack];
    }
  }

  template <ColumnCode Code>
  RIFFLE_INLINE void sum_pieces(const Team& team, SliceHeader header, const Slot* slots,
                                Sums (&totals)[packs]) const {
    const Index* origins = product.slices.origins(header);
    const auto* differences = product.slices.template differences<Code>(header);
    const Scalar* x = product.x;
    const Scalar* hot_x = product.hot_x;
    int places[height];
    for (int slot = 0; wide && Code == ColumnCode::diagonal && slot < height; ++slot)
      places[slot] = slots[slot].place;
    const auto gather = [&](int step, int first) RIFFLE_INLINED {
      if constexpr (wide) {
        static_assert(height == 8);
        Scalar found[height];
        const Scalar* origin = Code == ColumnCode::full ? x : x + origins[step];
        Code == ColumnCode::diagonal ? Team::Wide::gather(origin, places, found)
                                     : Team::Wide::gather(origin, differences + Count{step} * height, found);
        return Sums::load(found);
      }
      return Sums::generate([&](int at) RIFFLE_INLINED {
        if constexpr (Code == ColumnCode::diagonal) return x[Count{origins[step]} + slots[first + at].place];
        const Count difference = differences[Count{step} * height + first + at];
        if constexpr (Code != ColumnCode::full) return (x + origins[step])[difference];
        if constexpr (reading == Reading::hot_columns)
          return (difference < 0 ? hot_x : x)[difference ^ difference >> 63];
        return x[difference];
      });
    };
    if (slots[height - 1].stored_length != header.steps()) {
      typename Sums::Limits lengths[packs];
      for (int pack = 0; pack < packs; ++pack) {
        // An absent piece's sum is never delivered, so it needs no mask.
        lengths[pack] = Sums::Limits::generate(
            [&](int at) RIFFLE_INLINED { return slots[pack * Sums::size + at].stored_length; });
      }
      add_steps(team, header, totals, [&](int step, int first) RIFFLE_INLINED {
        return gather(step, first).kept_below(step, lengths[first / Sums::size]);
      });
    } else if (Code == ColumnCode::diagonal && slots[height - 1].place - slots[0].place == height - 1) {
      const Count place = slots[0].place;
      add_steps(team, header, totals, [&](int step, int first) RIFFLE_INLINED {
        return Sums::load(x + (origins[step] + place) + first);
      });
    } else {
      add_steps(team, header, totals, gather);
    }
  }

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Format& slices = product.slices;
    const Count end = slices.first_of_tile(tile + 1, tiles);
    for (Count slice = slices.first_of_tile(tile, tiles); slice < end; ++slice) {
      const SliceHeader header = slices.headers[slice];
      const Slot* slots = slices.slots + slice * height;
      Sums sums[packs] = {};
      with_code(header.code(),
                [&](auto code) RIFFLE_INLINED { sum_pieces<code>(team, header, slots, sums); });
      Scalar totals[height];
      for (int pack = 0; pack < packs; ++pack) sums[pack].store(totals + pack * Sums::size);
      const Count first = Format::first_piece_of_window(slice);
      if (slots[height - 1].present() && first < product.first_run && !product.update.reads_old()) {
        const Scalar alpha = product.update.alpha;
        for (int slot = 0; slot < height; ++slot)
          product.y[first + slots[slot].place] = scaled(alpha, totals[slot]);
      } else {
        for (int slot = 0; slot < height; ++slot) product.deliver(slice, slots[slot], totals[slot]);
      }
    }
  }
};

}  // namespace riffle::detail
