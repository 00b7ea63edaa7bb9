// On a CPU, counting a short row costs nearly as much as computing it. So a one-shot product computes such
// rows while it counts them, keeps them in workspace as far as the budget allows, and then only copies them.
#pragma once

#include "spgemm/budget.hpp"
#include "spgemm/count_short_rows.hpp"

namespace riffle::detail {

/// The short ones among a tile's first rows lie together from `first` on.
struct KeptTile {
  Count first;
  Count rows;
};

/// Each thread fills its own share of the workspace.
struct alignas(64) KeptShare {
  Count next;
  Count end;
};

template <class Device, class Value, class Offset, class Index>
struct KeepShortRows : CountShortRows<Device, SpgemmTuning<Device>::many_ways, Offset, Index> {
  using Tuning = SpgemmTuning<Device>;
  using Base = CountShortRows<Device, Tuning::many_ways, Offset, Index>;

  ProductValues<Value> values;  ///< Its result is the workspace.
  Index* columns;
  KeptShare* shares;
  KeptTile* tiles;

  RIFFLE_HOST_INLINE void operator()(const typename Base::Team& lane, typename Base::Scratch& scratch,
                                     Count tile) const {
    const Factors<Offset, Index>& factors = this->factors;
    RankedProducts<Device, Value, Offset, Index> products(lane, factors, values);
    RankedProducts<Device, NoValue, Offset, Index> counter(lane, factors, {});
    KeptShare share = shares[lane.worker()];
    KeptTile kept{share.next, 0};
    this->count_tile(lane, scratch, tile, [&](Offset begin, Offset end) RIFFLE_INLINED {
      if (share.end - share.next < Tuning::tabled_products || products.repeats() >= Tuning::most_kept_repeats)
        return counter.expand(begin, end) ? counter.count() : -1;
      ++kept.rows;
      if (!products.expand(begin, end)) return -1;
      const int count =
          products.write(columns + share.next, factors.a.base - factors.b.base, values.c + share.next);
      share.next += count;
      return count;
    });
    shares[lane.worker()] = share;
    tiles[tile] = kept;
  }
};

template <class Device, class Value, class Offset, class Index>
class KeptRows {
  using Tuning = SpgemmTuning<Device>;
  using Kernel = KeepShortRows<Device, Value, Offset, Index>;
  static constexpr Count entry_bytes = sizeof(Index) + sizeof(Value);

 public:
  /// Takes no room unless the mean row is short.
  KeptRows(const Device& device, const Factors<Offset, Index>& factors, Budget& budget) : factors_(factors) {
    const auto& [a, b] = factors;
    const double products = static_cast<double>(a.nnz) * static_cast<double>(b.nnz) /
                            static_cast<double>(larger<Count>(b.rows, 1));
    if (a.nnz == 0 || products > static_cast<double>(a.rows) * Tuning::tabled_products) return;
    const Count tiles = divide_up<Count>(a.rows, Kernel::tile_size);
    const Count threads = smaller<Count>(device.workers(), tiles);
    const Count wanted = static_cast<Count>(1.25 * products) + threads * Tuning::tabled_products;
    const Count share = budget.room_for_result(wanted * entry_bytes) / entry_bytes / threads;
    columns_ = Buffer<Index>(device, share * threads);
    values_ = Buffer<Value>(device, share * threads);
    tiles_ = Buffer<KeptTile>(device, tiles);
    shares_ = Buffer<KeptShare>(device, threads);
    for (Count thread = 0; thread < threads; ++thread)
      shares_.data()[thread] = {thread * share, (thread + 1) * share};
  }

  [[nodiscard]] bool has_room() const { return columns_.size() > 0; }

  /// In place of count_short_rows.
  void count(const Device& device, ProductValues<Value> values, const RowStates<Index>& states,
             const RowList<Index>& others) const {
    values.c = values_.data();
    launch(device, "riffle::spgemm::keep_short_rows", tiles_.size(),
           Kernel{{factors_, states, others}, values, columns_.data(), shares_.data(), tiles_.data()});
  }

  /// Copies each stretch of kept rows to its place, and marks them as written.
  void write(const Device& device, RowMethod* methods, const CsrArrays<Value, Offset, Index>& c) const {
    const bool streams = columns_.size() * entry_bytes >= Device::Tuning::least_streamed_bytes;
    run_jobs(device, "riffle::spgemm::write_kept_rows", tiles_.size(), [&](const auto& lane, Count tile) {
      auto [from, rows] = tiles_.data()[tile];
      const Count last = tile * Kernel::tile_size + rows;
      for (Count row = last - rows; row < last; ++row) {
        const Count begin = c.offsets[row];
        for (; row < last && methods[row] == RowMethod::short_row; ++row) methods[row] = RowMethod::written;
        const Count size = c.offsets[row] - begin;
        lane.copy_result(columns_.data() + from, size, c.columns + (begin - factors_.a.base), streams);
        lane.copy_result(values_.data() + from, size, c.values + (begin - factors_.a.base), streams);
        from += size;
      }
      lane.finish_stores_past_caches();
    });
  }

 private:
  Factors<Offset, Index> factors_;
  Buffer<Index> columns_;
  Buffer<Value> values_;
  Buffer<KeptTile> tiles_;
  Buffer<KeptShare> shares_;
};

}  // namespace riffle::detail
