// On a CPU, counting a short row costs nearly as much as computing it. So a one-shot product computes such
// rows while it counts them, keeps them in workspace as far as the budget allows, and then only copies them.
#pragma once

#include <algorithm>

#include "primitives/equal_rows.hpp"
#include "spgemm/budget.hpp"
#include "spgemm/count_short_rows.hpp"
#include "spgemm/dense_products.hpp"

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
  int tile_rows;
  DenseColumns<Value> dense_columns;

  RIFFLE_HOST_INLINE void operator()(const typename Base::Team& lane, typename Base::Scratch& scratch,
                                     Count tile) const {
    const Factors<Offset, Index>& factors = this->factors;
    RankedProducts<Device, Value, Offset, Index> products(lane, factors, values);
    RankedProducts<Device, NoValue, Offset, Index> counter(lane, factors, {});
    DenseProducts<Device, Value, Offset, Index> dense(lane, factors, values, dense_columns);
    const Index rebase = factors.a.base - factors.b.base;
    KeptShare share = shares[lane.worker()];
    KeptTile kept{share.next, 0};
    this->count_rows(lane, scratch, tile * tile_rows, tile_rows,
                     [&](Offset begin, Offset end) RIFFLE_INLINED -> Index {
                       if (share.end - share.next < Tuning::tabled_products)
                         return counter.expand(begin, end) ? counter.count() : -1;
                       ++kept.rows;
                       Index count = 0;
                       if (dense.takes(end - begin, share.end - share.next)) {
                         count = dense.write(begin, end, columns + share.next, rebase, values.c + share.next);
                       } else if (begin < end) {
                         if (!products.expand(begin, end)) return -1;
                         count = products.write(columns + share.next, rebase, values.c + share.next);
                       }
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
  /// Takes no room unless the mean row is short or B is tall.
  KeptRows(const Device& device, const Factors<Offset, Index>& factors, Budget& budget) : factors_(factors) {
    const auto& [a, b] = factors;
    if (a.nnz == 0) return;
    const double products =
        static_cast<double>(a.nnz) * static_cast<double>(b.nnz) / static_cast<double>(b.rows);
    const double per_row = products / static_cast<double>(a.rows);
    tile_rows_ = static_cast<int>(
        std::clamp<double>(Tuning::kept_tile_products / (per_row + 1), 1, Kernel::tile_size));
    const Count tiles = divide_up<Count>(a.rows, tile_rows_);
    const Count threads = smaller<Count>(device.workers(), tiles);
    if (Tuning::dense_columns_pay(b.rows, b.cols, products / static_cast<double>(threads)) &&
        !has_long_twins(a)) {
      dense_.cols = DenseColumns<Value>::padded(b.cols);
      if (!budget.grants(threads * dense_.bytes_per_thread())) dense_.cols = 0;
    }
    if (dense_.cols == 0 && per_row > Tuning::tabled_products) return;
    dense_memory_ = zeroed<std::byte>(device, threads * dense_.bytes_per_thread());
    dense_.memory = dense_memory_.data();
    const double results = static_cast<double>(a.rows) * smaller(per_row, static_cast<double>(b.cols));
    const Count wanted =
        static_cast<Count>(1.25 * results) + threads * larger<Count>(Tuning::tabled_products, dense_.cols);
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
           Kernel{{factors_, states, others},
                  values,
                  columns_.data(),
                  shares_.data(),
                  tiles_.data(),
                  tile_rows_,
                  dense_});
  }

  /// Copies each stretch of kept rows to its place, and marks them as written.
  void write(const Device& device, RowMethod* methods, const CsrArrays<Value, Offset, Index>& c) const {
    const bool streams = columns_.size() * entry_bytes >= Device::Tuning::least_streamed_bytes;
    run_jobs(device, "riffle::spgemm::write_kept_rows", tiles_.size(), [&](const auto& lane, Count tile) {
      auto [from, rows] = tiles_.data()[tile];
      const Count last = tile * tile_rows_ + rows;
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
  /// Whether many of a sample of rows repeat the row before, and are long enough to share work with it.
  static bool has_long_twins(const PatternRef<Offset, Index>& a) {
    constexpr int samples = 16;
    int twins = 0;
    for (Count sample = 0; sample < samples && a.rows > 4 * samples; ++sample) {
      const Count row = a.rows / (samples + 1) * (sample + 1) + sample % 3;
      twins += a.row_length(row) > Tuning::many_ways && next_row_has_same_columns(a, row - 1) ? 1 : 0;
    }
    return 3 * twins > samples;
  }

  Factors<Offset, Index> factors_;
  int tile_rows_ = 0;
  DenseColumns<Value> dense_;
  Buffer<std::byte> dense_memory_;
  Buffer<Index> columns_;
  Buffer<Value> values_;
  Buffer<KeptTile> tiles_;
  Buffer<KeptShare> shares_;
};

}  // namespace riffle::detail
