// The best rows for each query, selected inside the accumulator.
//
// A warp takes one query and one band of the collection's rows. It keeps a cursor in the postings of each
// of the query's keys, and moves a window of sums along the band, skipping stretches that no key reaches.
// Keys take turns in ascending order, and one key's rows are distinct, so the lanes never collide.
#pragma once

#include "row_dots/best_rows.hpp"
#include "row_dots/postings.hpp"
#include "team/scan.hpp"
#include "tuning/row_dots.hpp"

namespace riffle::detail {

template <class Offset, class Index>
struct Cursor {
  Offset next;
  Offset end;
  Index row;  ///< Of the next posting, or the largest Index.
};

template <class Device, class Value, class Offset, class Index>
struct SearchBands {
  using Tuning = typename Device::Tuning::RowDots;
  using Team = TeamOf<Device, 32>;
  using Item = Match<Value, Index>;
  static constexpr int window = Tuning::window;
  static constexpr int batch = Tuning::batch;
  static constexpr Index no_row = largest<Index>;
  struct Scratch {
    Value sums[window];
    std::uint16_t reached[window + 1];  // The slots in use, listed, with room for one that is not kept.
    bool in_use[window];
  };

  JaggedRef<Value, Offset> a;
  SortedKeys keys;
  const Index* rows;
  const Value* values;
  const Value* norms;  ///< Null unless the scores are cosines.
  Count bands;
  Count band_rows;
  Count k;
  Count queries_per_tile;
  Cursor<Offset, Index>* all_cursors;
  Item* heaps;

  [[nodiscard]] RIFFLE_INLINE Cursor<Offset, Index> open_cursor(std::int64_t key, Count band) const {
    const Count first = keys.first_of(key);
    const Count last = keys.end_of(key, first);
    const Count next = partition_point(first, last, [&](Count at) { return rows[at] < band * band_rows; });
    const Count end =
        partition_point(next, last, [&](Count at) { return rows[at] < (band + 1) * band_rows; });
    return {static_cast<Offset>(next), static_cast<Offset>(end), next < end ? rows[next] : no_row};
  }

  /// Adds one key's products in the window from row `start`, and returns its cursor after them.
  RIFFLE_INLINE Cursor<Offset, Index> add_key(const Team& warp, Scratch& scratch,
                                              Cursor<Offset, Index> cursor, Value factor, Index start,
                                              int& reached) const {
    const Index limit = start + smaller<Index>(window, no_row - start);
    for (Count first = cursor.next;; first += batch * Team::lanes) {
      Index row[batch];
      Value value[batch];
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        const Count at = first + i * Team::lanes + warp.lane();
        const Index posted = warp.load(rows + smaller<Count>(at, cursor.end - 1));
        row[i] = at < cursor.end ? posted : no_row;
        value[i] = warp.load(values + smaller<Count>(at, cursor.end - 1));
      }
      RIFFLE_UNROLL
      for (int i = 0; i < batch; ++i) {
        const bool inside = row[i] < limit;
        const int slot = static_cast<int>(row[i] - start);
        const bool fresh = inside && !scratch.in_use[slot];
        const std::uint32_t fresh_lanes = warp.ballot(fresh);
        if (inside) {
          // One lane lists every slot and keeps only the fresh ones, as a branch would be mispredicted.
          if (Team::lanes == 1 || fresh)
            scratch.reached[reached + count_bits(fresh_lanes & warp.lanes_below())] =
                static_cast<std::uint16_t>(slot);
          scratch.in_use[slot] = true;
          scratch.sums[slot] += factor * value[i];
        }
        reached += Team::lanes == 1 ? int{fresh} : count_bits(fresh_lanes);
        if (const std::uint32_t outside = warp.ballot(!inside); outside != 0) {
          warp.sync();
          return {static_cast<Offset>(first + i * Team::lanes + lowest_bit(outside)), cursor.end,
                  warp.shuffle(row[i], lowest_bit(outside))};
        }
      }
    }
  }

  /// Returns the start of the next window.
  RIFFLE_INLINE Index fill_window(const Team& warp, Scratch& scratch, Count query,
                                  Cursor<Offset, Index>* cursors, Index start, int& reached) const {
    Index next_start = no_row;
    for (Count first = a.begin(query), end = a.end(query); first < end; first += Team::lanes) {
      const Count entry = first + warp.lane();
      Cursor<Offset, Index> own = entry < end ? cursors[entry] : Cursor<Offset, Index>{0, 0, no_row};
      const Value factor = entry < end ? a.values[entry] : 0;
      for (std::uint32_t lanes = warp.ballot(own.row != no_row && own.row - start < window); lanes != 0;
           lanes &= lanes - 1) {
        const int lane = lowest_bit(lanes);
        const auto moved =
            add_key(warp, scratch, warp.shuffle(own, lane), warp.shuffle(factor, lane), start, reached);
        if (warp.lane() == lane) cursors[entry] = own = moved;
      }
      next_start = smaller(next_start, own.row);
    }
    return warp_min(warp, next_start);
  }

  RIFFLE_INLINE void drain_window(const Team& warp, Scratch& scratch, Index start, int reached,
                                  Value query_norm, BestRows<Team, Item>& best) const {
    for (int first = 0; first < reached; first += Team::lanes) {
      Item match = Item::none();
      if (first + warp.lane() < reached) {
        const int slot = scratch.reached[first + warp.lane()];
        match = {scratch.sums[slot], start + slot};
        if (norms != nullptr) match.score = cosine(match.score, query_norm, warp.load(norms + match.row));
        scratch.sums[slot] = 0;
        scratch.in_use[slot] = false;
      }
      best.offer(warp, match);
    }
    warp.sync();
  }

  RIFFLE_INLINE void search(const Team& warp, Scratch& scratch, Count query, Count band) const {
    Cursor<Offset, Index>* cursors = all_cursors + band * a.entries;
    Item* heap = heaps + (query * bands + band) * k;
    for (Count place = warp.lane(); place < k; place += Team::lanes) heap[place] = Item::none();
    Index start = no_row;
    for (Count entry = a.begin(query) + warp.lane(); entry < a.end(query); entry += Team::lanes) {
      cursors[entry] = open_cursor(a.keys[entry], band);
      start = smaller(start, cursors[entry].row);
    }
    warp.sync();
    BestRows<Team, Item> best(warp, heap, k);
    const Value query_norm = norms != nullptr ? row_norm(warp, a, query) : 0;
    for (start = warp_min(warp, start); start != no_row;) {
      int reached = 0;
      const Index next_start = fill_window(warp, scratch, query, cursors, start, reached);
      drain_window(warp, scratch, start, reached, query_norm, best);
      start = next_start;
    }
  }

  /// Tiles that run together are in the same band, so they share postings in the caches.
  RIFFLE_INLINE void operator()(const Team& warp, Scratch& scratch, Count tile) const {
    for (int slot = warp.lane(); slot < window; slot += Team::lanes) {
      scratch.sums[slot] = 0;
      scratch.in_use[slot] = false;
    }
    const Count tiles_per_band = divide_up(a.rows, queries_per_tile);
    const Count first = tile % tiles_per_band * queries_per_tile;
    for (Count query = first; query < smaller(a.rows, first + queries_per_tile); ++query)
      search(warp, scratch, query, tile / tiles_per_band);
  }
};

/// Merges a query's heaps, one for each band, and writes the matches out in order.
template <class Value, class Index>
struct RankMatches {
  using Item = Match<Value, Index>;

  Item* heaps;
  Count bands;
  Count k;
  int base;
  DenseRef<Count> rows;
  DenseRef<Value> scores;

  RIFFLE_INLINE void write(Count query, Count place, const Item& match) const {
    const bool real = match.row != Item::none().row;
    *rows.at(query, place) = real ? Count{match.row} + base : -1;
    *scores.at(query, place) = real ? match.score : 0;
  }

  template <class Warp>
  RIFFLE_INLINE void operator()(const Warp& warp, Count query) const {
    Item* heap = heaps + query * bands * k;
    BestRows<Warp, Item> best(warp, heap, k);
    for (Count first = k; first < bands * k; first += Warp::lanes) {
      best.offer(warp, first + warp.lane() < bands * k ? heap[first + warp.lane()] : Item::none());
    }
    for (Count place = k + warp.lane(); place < rows.cols; place += Warp::lanes)
      write(query, place, Item::none());
    for (Count place = k - 1; place >= 0 && warp.lane() == 0; --place) write(query, place, best.pop_worst());
  }
};

template <class Device, class Value, class Offset, class Index>
void find_top_rows(const Device& device, const JaggedRef<Value, Offset>& a, const Postings<Value, Index>& b,
                   Similarity similarity, const DenseRef<Count>& rows, const DenseRef<Value>& scores) {
  using Tuning = typename Device::Tuning::RowDots;
  if (a.rows == 0 || rows.cols == 0) return;
  if (!may_take_workspace(device, Tenure::one_call))
    refuse("row_dots: a graph cannot capture a search, which needs workspace");
  const Count candidates = larger<Count>(b.collection_rows, 1);
  const Count k = smaller(rows.cols, candidates);
  // Few queries are spread over the device by cutting the collection into bands.
  const Count wanted_tiles = Count{Tuning::tiles_per_worker} * device.workers();
  const Count bands = smaller(divide_up(wanted_tiles, a.rows),
                              divide_up(candidates, larger<Count>(4 * Tuning::window, 16 * k)));
  const Count queries_per_tile =
      smaller<Count>(divide_up(a.rows, wanted_tiles), Tuning::most_queries_per_tile);
  const Buffer<Cursor<Offset, Index>> cursors(device, bands * a.entries);
  const Buffer<Match<Value, Index>> heaps(device, a.rows * bands * k);
  launch(
      device, "riffle::row_dots::search", bands * divide_up(a.rows, queries_per_tile),
      SearchBands<Device, Value, Offset, Index>{a,
                                                {b.keys, b.rows.size()},
                                                b.rows.data(),
                                                b.values.data(),
                                                similarity == Similarity::cosine ? b.norms.data() : nullptr,
                                                bands,
                                                divide_up(candidates, bands),
                                                k,
                                                queries_per_tile,
                                                cursors.data(),
                                                heaps.data()});
  for_each_warp(device, "riffle::row_dots::rank", a.rows,
                RankMatches<Value, Index>{heaps.data(), bands, k, a.base, rows, scores});
}

}  // namespace riffle::detail
