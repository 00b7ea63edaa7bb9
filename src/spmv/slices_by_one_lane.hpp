// The product of a matrix in slices with a vector, for a team of one lane.
#pragma once

#include "spmv/slice_product.hpp"
#include "spmv/slice_tiles.hpp"
#include "team/pack.hpp"

namespace riffle::detail {

/// Where one lane finds x, and how.
enum class Reading : std::uint8_t { one_by_one, hot_columns, gathered };

/// One lane keeps a sum for each piece of a slice, so the sums overlap and fill the vector units.
template <class Device, class Product, class Offset, Reading reading>
struct SlicesByOneLane {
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
  SliceTiles<Format, Offset> tiles;

  /// read_x(step, slot) gives the pack of x for the slots from that one on.
  template <class ReadX>
  RIFFLE_INLINE void add_steps(const Team& team, SliceHeader header, Sums (&totals)[packs],
                               const ReadX& read_x) const {
    const Value* values = product.slices.values(header);
    const int steps = header.steps();
    SlicePrefetcher<Format> ahead(tiles, header, Device::Tuning::Spmv::prefetch_bytes);
    for (int step = 0; step < steps;) {
      Sums runs[packs] = {};
      for (const int end = smaller(steps, step + run_length); step < end; ++step, values += height) {
        ahead.step(team);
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
    if constexpr (wide && std::is_same_v<Scalar, double> && Code != ColumnCode::diagonal &&
                  sizeof(*differences) < 8) {
      if (count_bits(header.twins()) >= height / 2 && slots[height - 1].stored_length == header.steps()) {
        typename Team::Wide::Repeats repeats;
        repeats.take(header.twins());
        return add_steps(team, header, totals, [&](int step, int /*first*/) RIFFLE_INLINED {
          Scalar found[height];
          repeats.gather(Code == ColumnCode::full ? x : x + origins[step], differences + Count{step} * height,
                         found);
          return Sums::load(found);
        });
      }
    }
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
    const auto [begin, end] = tiles.slices_of(tile);
    for (Count slice = begin; slice < end; ++slice) {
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
    tiles.finish_long_rows(team, begin, end, [&](Count row, Count first, Count last) RIFFLE_INLINED {
      product.update(product.y + row,
                     fixed_order_sum(first, last, [&](Count run) { return product.run_totals[run]; }));
    });
  }
};

}  // namespace riffle::detail
