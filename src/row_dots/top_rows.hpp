// The best rows for each query, selected inside the accumulator.
//
// A warp takes one query and one band of the collection's rows. It keeps a cursor in the postings of each
// of the query's keys, and moves a window of sums along the band, skipping stretches that no key reaches.
// Keys take turns in ascending order, and one key's rows are distinct, so the lanes never collide.
// If the query reaches few of the band's rows, their slots are listed; otherwise all slots are looked at.
#pragma once

#include <bit>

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
  /// In a slot that no key has reached. A sum that starts from +0 never has this sign at zero.
  static constexpr Value unreached = -Value{0};
  struct Scratch {
    Value sums[window];
    std::uint16_t reached[window + 1];  // The slots in use, listed, with room for one that is not kept.
  };

  JaggedRef<Value, Offset> a;
  SortedKeys keys;
  const Index* rows;
  const Value* values;
  const Value* norms;  ///< Null unless the scores are cosines.
  Count collection_rows;
  Count bands;
  Count band_rows;
  Count k;
  Count queries_per_tile;
  Cursor<Offset, Index>* all_cursors;
  Item* heaps;

  static RIFFLE_INLINE bool is_reached(Value sum) {
    using Bits = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;
    return std::bit_cast<Bits>(sum) != Bits{1} << (8 * sizeof(Value) - 1);
  }

  [[nodiscard]] RIFFLE_INLINE Cursor<Offset, Index> open_cursor(std::int64_t key, Count band) const {
    SortedKeys::Span span = keys.postings_of(key);
    const auto first_from = [&](Count row) {
      return partition_point(span.begin, span.end, [&](Count at) { return rows[at] < row; });
    };
    if (band > 0) span.begin = first_from(band * band_rows);
    if (band + 1 < bands) span.end = first_from((band + 1) * band_rows);
    return {static_cast<Offset>(span.begin), static_cast<Offset>(span.end),
            span.begin < span.end ? rows[span.begin] : no_row};
  }

  /// Each lane that is `inside` adds a term to its slot. Adding +0 to the term makes the sum start from that.
  template <bool Listed>
  static RIFFLE_INLINE void add_term(const Team& warp, Scratch& scratch, bool inside, Count slot, Value term,
                                     int& reached) {
    const Value sum = inside ? scratch.sums[slot] : 0;
    if (inside) scratch.sums[slot] = sum + (term + 0);
    if constexpr (Listed) {
      const std::uint32_t fresh = warp.ballot(!is_reached(sum));
      // One lane lists every slot and keeps only the fresh ones, as a branch would be mispredicted.
      if (Team::lanes == 1 || !is_reached(sum))
        scratch.reached[reached + count_bits(fresh & warp.lanes_below())] = static_cast<std::uint16_t>(slot);
      reached += count_bits(fresh);
    }
  }

  /// Adds one key's products in the window from row `start`, and returns its cursor after them.
  template <bool Listed>
  RIFFLE_INLINE Cursor<Offset, Index> add_key(const Team& warp, Scratch& scratch,
                                              Cursor<Offset, Index> cursor, Value factor, Index start,
                                              int& reached) const {
    const Index limit = start + smaller<Index>(window, no_row - start);
    if constexpr (Team::lanes == 1) {
      for (Count at = cursor.next; at < cursor.end; ++at) {
        if (rows[at] >= limit) return {static_cast<Offset>(at), cursor.end, rows[at]};
        add_term<Listed>(warp, scratch, true, Count{rows[at]} - start, factor * values[at], reached);
      }
      return {cursor.end, cursor.end, no_row};
    }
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
        add_term<Listed>(warp, scratch, inside, row[i] - start, factor * value[i], reached);
        if (const std::uint32_t outside = warp.ballot(!inside); outside != 0) {
          warp.sync();
          return {static_cast<Offset>(first + i * Team::lanes + lowest_bit(outside)), cursor.end,
                  warp.shuffle(row[i], lowest_bit(outside))};
        }
      }
    }
  }

  /// Returns the start of the next window.
  template <bool Listed>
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
        const auto moved = add_key<Listed>(warp, scratch, warp.shuffle(own, lane), warp.shuffle(factor, lane),
                                           start, reached);
        if (warp.lane() == lane) cursors[entry] = own = moved;
      }
      next_start = smaller(next_start, own.row);
    }
    return warp_min(warp, next_start);
  }

  template <bool Listed>
  RIFFLE_INLINE void drain_window(const Team& warp, Scratch& scratch, Index start, int slots,
                                  Value query_norm, BestRows<Team, Item>& best) const {
    for (int first = 0; first < slots; first += Team::lanes) {
      Item match = Item::none();
      Value sum = unreached;
      if (const int place = first + warp.lane(); place < slots) {
        const int slot = Listed ? scratch.reached[place] : place;
        sum = scratch.sums[slot];
        scratch.sums[slot] = unreached;
        match = {sum, start + slot};
        if (norms != nullptr) match.score = cosine(sum, query_norm, warp.load(norms + match.row));
      }
      best.offer(warp, match, is_reached(sum));
    }
    warp.sync();
  }

  template <bool Listed>
  RIFFLE_INLINE void move_window(const Team& warp, Scratch& scratch, Count query, Count band, Index start,
                                 BestRows<Team, Item>& best) const {
    const Value query_norm = norms != nullptr ? row_norm(warp, a, query) : 0;
    const Count band_end = smaller(collection_rows, (band + 1) * band_rows);
    while (start != no_row) {
      int slots = Listed ? 0 : static_cast<int>(smaller<Count>(window, band_end - start));
      const Index next_start =
          fill_window<Listed>(warp, scratch, query, all_cursors + band * a.entries, start, slots);
      drain_window<Listed>(warp, scratch, start, slots, query_norm, best);
      start = next_start;
    }
  }

  RIFFLE_INLINE void search(const Team& warp, Scratch& scratch, Count query, Count band) const {
    Cursor<Offset, Index>* cursors = all_cursors + band * a.entries;
    Item* heap = heaps + (query * bands + band) * k;
    for (Count place = warp.lane(); place < k; place += Team::lanes) heap[place] = Item::none();
    Index start = no_row;
    Count terms = 0;
    for (Count entry = a.begin(query) + warp.lane(); entry < a.end(query); entry += Team::lanes) {
      cursors[entry] = open_cursor(a.keys[entry], band);
      start = smaller(start, cursors[entry].row);
      terms += cursors[entry].end - cursors[entry].next;
    }
    warp.sync();
    BestRows<Team, Item> best(warp, heap, k);
    start = warp_min(warp, start);
    if (warp_sum(warp, terms) < band_rows) {
      move_window<true>(warp, scratch, query, band, start, best);
    } else {
      move_window<false>(warp, scratch, query, band, start, best);
    }
  }

  /// Tiles that run together are in the same band, so they share postings in the caches.
  RIFFLE_INLINE void operator()(const Team& warp, Scratch& scratch, Count tile) const {
    for (int slot = warp.lane(); slot < window; slot += Team::lanes) scratch.sums[slot] = unreached;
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
  launch(device, "riffle::row_dots::search", bands * divide_up(a.rows, queries_per_tile),
         SearchBands<Device, Value, Offset, Index>{
             a, SortedKeys(b), b.rows.data(), b.values.data(),
             similarity == Similarity::cosine ? b.norms.data() : nullptr, b.collection_rows, bands,
             divide_up(candidates, bands), k, queries_per_tile, cursors.data(), heaps.data()});
  for_each_warp(device, "riffle::row_dots::rank", a.rows,
                RankMatches<Value, Index>{heaps.data(), bands, k, a.base, rows, scores});
}

}  // namespace riffle::detail
