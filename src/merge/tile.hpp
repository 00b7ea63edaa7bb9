// One tile of a segmented merge: read the keys, order them in scratch, write keys and values once.
#pragma once

#include <riffle/detail/kernels/merge.hpp>

#include "team/tile_merge.hpp"

namespace riffle::detail {

template <class Word>
struct [[gnu::may_alias]] PayloadWord {
  Word bits;
};

/// Calls body(PayloadWord<W>{}) for the payload's word type, if it has any words.
template <class Body>
RIFFLE_INLINE void with_word_type(const Payload& payload, const Body& body) {
  if (payload.words == 0) return;
  if (payload.word_bytes == 8) {
    body(PayloadWord<std::uint64_t>{});
  } else if (payload.word_bytes == 4) {
    body(PayloadWord<std::uint32_t>{});
  } else {
    body(PayloadWord<std::uint8_t>{});
  }
}

/// One word of the payload of the entry at `position`.
template <class Word>
RIFFLE_INLINE Word payload_word(const Payload& payload, Count position, int word) {
  if (payload.from == nullptr) return {static_cast<decltype(Word::bits)>(position)};
  return static_cast<const Word*>(payload.from)[position * payload.words + word];
}

template <class Device, class Order>
struct MergeTile {
  using Tuning = typename Device::Tuning::Merge;
  using Team = TeamOf<Device, Tuning::lanes>;
  using Key = typename Order::Key;
  /// Zero if the keys are too wide for scratch.
  static constexpr int items =
      smaller<int>(Tuning::items, Tuning::key_bytes / Team::lanes / sizeof(typename Order::Rank));
  static constexpr int capacity = Team::lanes * items;
  static constexpr int resident_teams =
      sizeof(Key) <= 4 ? Tuning::resident_teams : Tuning::resident_teams / 2;
  using Scratch = TileMerge<Team, Order, items>;

  /// Merges the entries at first + offset_of(0), first + offset_of(1), ... into the places from `out`.
  template <class OffsetOf, class SegmentBegin>
  static RIFFLE_INLINE void merge(const Team& team, Scratch& scratch, const MergeJob<Order>& job, int size,
                                  Count first, const OffsetOf& offset_of, int segments,
                                  const SegmentBegin& segment_begin, Count out) {
    const Key* keys = job.keys + first;
    const Payload payload = job.payload;
    if (payload.from != nullptr) prefetch_values(team, payload, size, first, offset_of);
    scratch.merge(
        team, job.order, size, [&](int slot) { return keys[offset_of(slot)]; }, segments, segment_begin,
        [order = job.order](Key* loaded, int count) RIFFLE_INLINED { order.rank_all(loaded, count); });

    const auto source_of = [&](int place) { return offset_of(scratch.slot_at(place)); };
    with_word_type(payload, [&]<class Word>(Word) RIFFLE_INLINED {
      Word* to = static_cast<Word*>(payload.to) + out * payload.words;
      if (payload.words == 1 && payload.from != nullptr) {
        const auto* from = static_cast<const Word*>(payload.from) + first;
        move(team, size, to, [&](int place) { return from[source_of(place)]; });
      } else {
        RIFFLE_NO_UNROLL
        for (int word = 0; word < payload.words; ++word) {
          move(
              team, size, to + word,
              [&](int place) { return payload_word<Word>(payload, first + source_of(place), word); },
              payload.words);
        }
      }
    });
    if (job.order.is_reversible()) {
      move(team, size, job.keys_out + out,
           [&, order = job.order](int place) { return order.key(scratch.rank_at(place)); });
    } else {
      move(team, size, job.keys_out + out, [&](int place) { return keys[source_of(place)]; });
    }
  }

 private:
  // The values are on their way while the keys are merged.
  template <class OffsetOf>
  static RIFFLE_INLINE void prefetch_values(const Team& team, const Payload& payload, int size, Count first,
                                            const OffsetOf& offset_of) {
    constexpr int entries_per_request = 8;
    RIFFLE_NO_UNROLL
    for (int slot = team.lane() * entries_per_request; slot < size;
         slot += Team::lanes * entries_per_request) {
      team.prefetch(static_cast<const char*>(payload.from) + (first + offset_of(slot)) * payload.bytes());
    }
  }

  // Many lanes issue all their loads before their first store.
  template <class T, class Read>
  static RIFFLE_INLINE void move(const Team& team, int size, T* __restrict to, const Read& read,
                                 Count stride = 1) {
    if constexpr (Team::lanes == 1) {
      for (int place = 0; place < size; ++place) to[place * stride] = read(place);
    } else {
      T held[items]{};
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        if (item * Team::lanes + team.lane() < size) held[item] = read(item * Team::lanes + team.lane());
      }
      RIFFLE_UNROLL
      for (int item = 0; item < items; ++item) {
        if (item * Team::lanes + team.lane() < size)
          to[(item * Team::lanes + team.lane()) * stride] = held[item];
      }
    }
  }
};

}  // namespace riffle::detail
