// Where the one-lane steps of group_by_key read entries, and how they write them.
//
// A source gives `key(i)`, counted from zero, and `for_each(begin, end, visit)`, which passes Records.
#pragma once

#include "transpose/group_by_key.hpp"

namespace riffle::detail {

template <class Payload, class Index>
struct Record {
  Index key;
  Index tag;
  Payload payload;
};

template <class Payload, class Index>
struct RecordSource {
  const Record<Payload, Index>* records;

  [[nodiscard]] RIFFLE_INLINE Index key(Count entry) const { return records[entry].key; }

  template <class Visit>
  RIFFLE_INLINE void for_each(Count begin, Count end, Visit visit) const {
    for (Count entry = begin; entry < end; ++entry) visit(records[entry]);
  }
};

template <class Payload, class Offset, class Index>
struct InputSource {
  KeyedEntries<Payload, Offset, Index> in;

  [[nodiscard]] RIFFLE_INLINE Index key(Count entry) const { return in.keys[entry] - in.base; }

  static RIFFLE_INLINE void prefetch(const KeyedEntries<Payload, Offset, Index>& entries, Count entry) {
    __builtin_prefetch(entries.keys + entry);
    if (entries.payloads != nullptr) __builtin_prefetch(entries.payloads + entry);
  }

  template <class Visit>
  RIFFLE_INLINE void for_each(Count begin, Count end, Visit visit) const {
    constexpr Count ahead = 128;
    const KeyedEntries<Payload, Offset, Index> own = in;  // The visitor's stores cannot alias a local.
    const auto visit_entry = [&](Count entry, Index tag) RIFFLE_INLINED {
      visit(Record<Payload, Index>{own.keys[entry] - own.base, tag, own.payload(entry)});
    };
    if (own.tags != nullptr) {
      for (; begin < end; ++begin) visit_entry(begin, own.tags[begin]);
      return;
    }
    for (Count row = own.tag_rows.row_of(begin); begin < end; ++row) {
      const Count row_end = smaller<Count>(own.tag_rows.begin(row + 1), end);
      prefetch(own, smaller(row_end + ahead, end));
      for (; begin < row_end; ++begin) visit_entry(begin, static_cast<Index>(row + own.base));
    }
  }
};

template <class Payload, class Offset, class Index>
RIFFLE_INLINE void store_record(const CsrArrays<Payload, Offset, Index>& out, Count place,
                                const Record<Payload, Index>& record) {
  out.columns[place] = record.tag;
  if (!std::is_integral_v<Payload> || out.values != nullptr) out.values[place] = record.payload;
}

/// Stores that miss the cache wait for each other, and the hardware follows only a few streams of them.
template <class Team, class Payload, class Offset, class Index>
RIFFLE_INLINE void prefetch_next_lines(const Team& team, const CsrArrays<Payload, Offset, Index>& out,
                                       Count place) {
  // As integers, since the address may lie past the array's end.
  const auto next_line = [&](const auto* items) {
    return reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(items) + place * sizeof(*items) +
                                         64);
  };
  team.prefetch(next_line(out.columns));
  if (!std::is_integral_v<Payload> || out.values != nullptr) team.prefetch(next_line(out.values));
}

/// One of `count` nearly equal parts of a range.
struct Chunks {
  Count first;
  Count size;
  Count count;

  [[nodiscard]] RIFFLE_INLINE Count begin(Count chunk) const { return first + size * chunk / count; }
  [[nodiscard]] RIFFLE_INLINE Count end(Count chunk) const { return begin(chunk + 1); }
};

}  // namespace riffle::detail
