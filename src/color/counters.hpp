// First fit driven by counters. Each vertex counts its earlier neighbours that have no color, and joins
// a queue when the last of them gets one. Warps take vertices from the queue, so a row is read three
// times however long the chains are, and it does not matter which warps run, or how many.
#pragma once

#include "color/pass.hpp"
#include "tuning/color.hpp"

namespace riffle::detail {

/// The vertices that go by counters have fewer neighbours than this, and so a lower color.
inline constexpr int counted_degree = 256;

/// Each count has its own cache line, since all warps change all of them.
struct QueueCounts {
  alignas(64) Count claimed;
  alignas(64) Count queued;
  alignas(64) Count colored;
};

template <class Graph>
struct CountedPass : FirstFitPass<Graph> {
  int* counters;
  typename Graph::Index* queue;  ///< Negative in slots that are not yet filled.
  QueueCounts* counts;
  Count queue_size;
};

/// One warp's side of the queue. It gathers the vertices that become ready, to append many at once.
template <class Warp, class Graph, class Tuning>
class CounterWarp {
  using Offset = typename Graph::Offset;
  using Index = typename Graph::Index;
  static constexpr int items = Tuning::counter_items;
  static constexpr int words = counted_degree / 32;
  static constexpr int most_ready = 256;

 public:
  struct Scratch {
    std::uint32_t taken[words][Warp::lanes];
    Index own_states[Warp::lanes];
    int earlier[Warp::lanes];
    Index ready[most_ready];
    WalkScratch<Offset> walk;
  };

  RIFFLE_INLINE CounterWarp(const Warp& warp, const CountedPass<Graph>& pass, Scratch& scratch)
      : warp_(warp), pass_(pass), scratch_(scratch) {}

  /// Sets the counters of these vertices, and queues those that wait for none.
  RIFFLE_INLINE void count(Count begin, Count end) {
    for (Count first = begin; first < end; first += Warp::lanes) {
      const auto vertex = static_cast<Index>(smaller(first + warp_.lane(), end - 1));
      const Index own = first + warp_.lane() < end ? pass_.states[vertex] : 0;
      scratch_.own_states[warp_.lane()] = own;
      scratch_.earlier[warp_.lane()] = 0;
      walk(own < 0 ? vertex : -1, [&](const auto& met) RIFFLE_INLINED {
        RIFFLE_UNROLL
        for (const Neighbour& other : met) {
          const bool is_earlier = other.state < scratch_.own_states[other.lane];
          if (Warp::lanes == 1 || is_earlier) warp_.scratch_add(scratch_.earlier + other.lane, is_earlier);
        }
      });
      if (own < 0) pass_.counters[vertex] = scratch_.earlier[warp_.lane()];
      gather(own < 0 && scratch_.earlier[warp_.lane()] == 0, vertex);
    }
    append();
  }

  /// Claims `width` slots at a time, and colors their vertices as they arrive.
  RIFFLE_INLINE void drain(int width) {
    for (Count slot = 0, end = 0;;) {
      if (slot == end) {
        slot = advance(pass_.counts->claimed, width);
        end = smaller(slot + width, pass_.queue_size);
      }
      if (slot >= end) return;
      const Index vertex =
          slot + warp_.lane() < end ? warp_.atomic_load(pass_.queue + slot + warp_.lane()) : -1;
      const std::uint32_t empty = warp_.ballot(vertex < 0);
      const int arrived = empty == 0 ? Warp::lanes : lowest_bit(empty);
      if constexpr (Warp::lanes == 1) prefetch_rows(slot, end);
      if (arrived > 0) color(warp_.lane() < arrived ? vertex : -1);
      colored_ += arrived;
      slot += arrived;
      if (empty != 0 || slot == end) append();
      if (arrived == 0 && !wait_for_more()) return;
    }
  }

 private:
  struct Neighbour {
    Index vertex;
    Index state;
    int lane;  ///< Whose row it is in.
  };
  /// Neither uncolored nor a color that matters.
  static constexpr Index absent = largest<Index>;

  /// The queue jumps about in memory, and one lane has no others to hide that.
  RIFFLE_INLINE void prefetch_rows(Count slot, Count end) const {
    const auto& rows = pass_.graph.rows;
    const auto ahead = [&](int steps) {
      return larger<Index>(0, warp_.atomic_load(pass_.queue + smaller(slot + steps, end - 1)));
    };
    warp_.prefetch(rows.offsets + ahead(8));
    warp_.prefetch(rows.columns + rows.row_begin(ahead(4)));
  }

  /// Hands the neighbours of each lane's vertex, unless that is negative, to all lanes, a few at a time.
  template <class Visit>
  RIFFLE_INLINE void walk(Index vertex, const Visit& visit) {
    const auto& rows = pass_.graph.rows;
    warp_.sync();
    walk_ranges<items, Tuning::counter_row_length>(
        warp_, scratch_.walk, row_range(rows, vertex, vertex >= 0, warp_.lane()),
        [&](const auto& entries) RIFFLE_INLINED {
          Neighbour met[items];
          RIFFLE_UNROLL
          for (int item = 0; item < items; ++item) {
            const auto& entry = entries[item];
            met[item] = {entry.valid ? rows.column(entry.position) : absent, absent, entry.tag};
          }
          RIFFLE_UNROLL
          for (Neighbour& other : met) {
            if (other.vertex < rows.rows) other.state = warp_.atomic_load(pass_.states + other.vertex);
          }
          visit(met);
        });
    warp_.sync();
  }

  RIFFLE_INLINE void color(Index vertex) {
    RIFFLE_UNROLL
    for (auto& word : scratch_.taken) word[warp_.lane()] = 0;
    warp_.memory_fence();
    walk(vertex, [&](const auto& met) RIFFLE_INLINED {
      RIFFLE_UNROLL
      for (const Neighbour& other : met) {
        const auto place = place_in_window(other.state, Index{0});
        if (Warp::lanes == 1 && other.state < 0) warp_.prefetch(pass_.counters + other.vertex);
        if (place < counted_degree)
          warp_.scratch_or(&scratch_.taken[place / 32][other.lane], 1U << place % 32);
      }
    });
    int word = 0;
    while (~scratch_.taken[word][warp_.lane()] == 0) ++word;
    const int own = 32 * word + lowest_bit(~scratch_.taken[word][warp_.lane()]);
    if (vertex >= 0) warp_.atomic_store(pass_.states + vertex, own);
    warp_.memory_fence();
    release_later_neighbours(vertex);
    highest_ = larger(highest_, own);
  }

  RIFFLE_INLINE void release_later_neighbours(Index vertex) {
    walk(vertex, [&](const auto& met) RIFFLE_INLINED {
      int before[items];
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        before[item] = met[item].state < 0 ? warp_.atomic_add(pass_.counters + met[item].vertex, -1) : 0;
      }
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) gather(before[item] == 1, met[item].vertex);
    });
  }

  RIFFLE_INLINE void gather(bool is_ready, Index vertex) {
    const std::uint32_t lanes = warp_.ballot(is_ready);
    if (is_ready) scratch_.ready[ready_ + count_bits(lanes & warp_.lanes_below())] = vertex;
    ready_ += count_bits(lanes);
    if (ready_ > most_ready - Warp::lanes) append();
  }

  RIFFLE_INLINE Count advance(Count& count, int step) const {
    return warp_.shuffle(warp_.lane() == 0 ? warp_.atomic_add(&count, step) : 0, 0);
  }

  /// A vertex counts as colored only after those that it released are queued.
  RIFFLE_INLINE void append() {
    if (ready_ > 0) {
      warp_.sync();
      Index* slots = pass_.queue + advance(pass_.counts->queued, ready_);
      warp_.memory_fence();
      for (int at = warp_.lane(); at < ready_; at += Warp::lanes)
        warp_.atomic_store(slots + at, scratch_.ready[at]);
      warp_.sync();
    }
    if (colored_ > 0) {
      const int highest = warp_.reduce_max(highest_);
      if (warp_.lane() == 0) {
        pass_.count_color(warp_, highest);
        warp_.atomic_add(&pass_.counts->colored, colored_);
      }
    }
    ready_ = colored_ = 0;
  }

  /// False if all that was queued is colored, so that nothing more can come. Slots stay empty only if the
  /// pattern is not symmetric.
  RIFFLE_INLINE bool wait_for_more() {
    warp_.pause();
    if (++waits_ % Tuning::waits_per_check != 0) return true;
    const Count colored = warp_.atomic_load(&pass_.counts->colored);
    warp_.memory_fence();
    return warp_.ballot(colored != warp_.atomic_load(&pass_.counts->queued)) != 0;
  }

  Warp warp_;
  const CountedPass<Graph>& pass_;
  Scratch& scratch_;
  int ready_ = 0;
  int colored_ = 0;
  int highest_ = 0;
  unsigned waits_ = 0;
};

template <class Device, class Graph>
struct CounterKernel {
  using Tuning = typename Device::Tuning::Color;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Worker = CounterWarp<typename Team::Warp, Graph, Tuning>;
  struct Scratch {
    typename Worker::Scratch warps[Team::warps];
  };

  CountedPass<Graph> pass;
  int width;  ///< The vertices or slots that a warp takes at once.
};

template <class Device, class Graph>
struct CountEarlier : CounterKernel<Device, Graph> {
  using Base = CounterKernel<Device, Graph>;

  RIFFLE_INLINE void operator()(const typename Base::Team& team, typename Base::Scratch& scratch,
                                Count tile) const {
    const Count begin = (tile * team.warps + team.warp_index()) * this->width;
    typename Base::Worker(team.warp(), this->pass, scratch.warps[team.warp_index()])
        .count(begin, smaller<Count>(begin + this->width, this->pass.graph.size()));
  }
};

template <class Device, class Graph>
struct DrainQueue : CounterKernel<Device, Graph> {
  using Base = CounterKernel<Device, Graph>;

  RIFFLE_INLINE void operator()(const typename Base::Team& team, typename Base::Scratch& scratch,
                                Count /*tile*/) const {
    typename Base::Worker(team.warp(), this->pass, scratch.warps[team.warp_index()]).drain(this->width);
  }
};

/// Colors the vertices whose states hold positions. The queue and its counts must be empty.
template <class Device, class Graph>
void run_counters(const Device& device, const CountedPass<Graph>& pass) {
  using Tuning = typename Device::Tuning::Color;
  constexpr int warps = CounterKernel<Device, Graph>::Team::warps;
  const Count size = pass.graph.size();
  launch(device, "riffle::color::count_earlier", divide_up<Count>(size, warps * Tuning::counted_per_warp),
         CountEarlier<Device, Graph>{{pass, Tuning::counted_per_warp}});
  const Count mean_reach = 1 + pass.graph.total_reach() / size;
  const auto width = static_cast<int>(
      smaller<Count>(divide_up<Count>(Tuning::entries_per_claim, mean_reach), Tuning::widest_claim));
  const Count tiles = smaller<Count>(divide_up<Count>(pass.queue_size, warps * width),
                                     Count{device.workers()} * Tuning::draining_teams);
  launch(device, "riffle::color::drain_queue", tiles, DrainQueue<Device, Graph>{{pass, width}});
}

}  // namespace riffle::detail
