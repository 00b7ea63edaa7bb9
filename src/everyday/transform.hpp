// The first general step: transform entries. Tiles are equal stretches of entries, whatever the rows'
// lengths.
//
// A step is two functors. read(row, entry) loads and computes, and may be called again for the last entry.
// write(entry, item) stores. They are apart so that a lane's loads are all in flight before its first store.
#pragma once

#include <bit>
#include <cstring>
#include <riffle/detail/csr_ref.hpp>

#include "everyday/tile_ends.hpp"
#include "team/entry_rows.hpp"

namespace riffle::detail::everyday {

inline constexpr int word_bits = 32;

/// One bit of each of 32 bytes. A product moves eight of them at a time.
RIFFLE_INLINE std::uint32_t gather_bits(const std::uint8_t* bytes, int bit) {
  static_assert(std::endian::native == std::endian::little);
  std::uint32_t word = 0;
  for (int first = 0; first < word_bits; first += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, bytes + first, 8);
    word |= static_cast<std::uint32_t>((eight >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56)
            << first;
  }
  return word;
}

template <class T>
struct WriteArray {
  T* items;
  RIFFLE_INLINE void operator()(Count place, const T& item) const { items[place] = item; }
};

/// In place of `write`: packs what `read` says of each entry into one bit.
struct WriteBits {
  std::uint32_t* words;
};

/// In place of the row offsets, for a `read` that has no use for its row.
struct NoRows {};

template <class Device, class Row, class Rows, class Read, class Write>
struct Transform {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  static constexpr bool finds_rows = !std::is_same_v<Rows, NoRows>;
  static constexpr bool writes_bits = std::is_same_v<Write, WriteBits>;
  static constexpr int items = 2 * Device::Tuning::array_items;
  static constexpr int tile_size = Team::lanes * items;
  /// One lane expands this many rows at a time, which stay in its first-level cache.
  static constexpr int stretch = Team::lanes == 1 ? 1024 : tile_size;
  struct Scratch {
    Row rows[finds_rows ? stretch + rows_overrun : 1];
    Count ends[2];
  };

  Rows rows;
  Count size;
  Read read;
  Write write;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& scratch, Count tile) const {
    const Count begin = tile * tile_size;
    const Count end = smaller(size, begin + tile_size);
    if constexpr (Team::lanes == 1) {
      by_one_lane(scratch, begin, end);
    } else {
      by_many_lanes(team, scratch, begin, end);
    }
  }

  RIFFLE_INLINE void by_one_lane(Scratch& scratch, Count begin, Count end) const {
    [[maybe_unused]] Count row = 0;
    if constexpr (finds_rows) row = rows.row_of(begin);
    for (; begin < end; begin += stretch) {
      const Count length = smaller<Count>(stretch, end - begin);
      if constexpr (finds_rows) row = write_entry_rows(rows, row, begin, length, scratch.rows);
      const auto item = [&](Count slot) {
        if constexpr (finds_rows) {
          return read(scratch.rows[slot] - rows.base, begin + slot);
        } else {
          return read(0, begin + slot);
        }
      };
      if constexpr (writes_bits) {
        std::uint8_t passed[stretch + word_bits];
        for (Count slot = 0; slot < length; ++slot) passed[slot] = item(slot) ? 1 : 0;
        std::memset(passed + length, 0, word_bits);
        for (Count first = 0; first < length; first += word_bits)
          write.words[(begin + first) / word_bits] = gather_bits(passed + first, 0);
      } else {
        for (Count slot = 0; slot < length; ++slot) write(begin + slot, item(slot));
      }
    }
  }

  RIFFLE_INLINE void by_many_lanes(const Team& team, Scratch& scratch, Count begin, Count end) const {
    Row own_rows[items] = {};
    if constexpr (finds_rows) {
      find_tile_ends(team, scratch.ends, [&](int which) {
        const Count entry = which == 0 ? begin : end - 1;
        return partition_point(team.warp(), Count{0}, rows.rows - 1,
                               [&](Count row) { return rows.begin(row + 1) <= entry; });
      });
      find_entry_rows(team, scratch.rows, rows, begin, static_cast<Row>(scratch.ends[0]),
                      static_cast<Row>(scratch.ends[1]), own_rows);
    }
    const int length = static_cast<int>(end - begin);
    decltype(read(0, begin)) held[items];
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step)
      held[step] = read(own_rows[step], begin + smaller(warp_striped_slot<items>(team, step), length - 1));
    RIFFLE_UNROLL
    for (int step = 0; step < items; ++step) {
      const int slot = warp_striped_slot<items>(team, step);
      if constexpr (writes_bits) {
        const std::uint32_t word = team.warp().ballot(slot < length && held[step]);
        if (slot < length && team.warp().lane() == 0) write.words[(begin + slot) / word_bits] = word;
      } else if (slot < length) {
        write(begin + slot, held[step]);
      }
    }
  }
};

/// `Row` holds any row's number. Does not allocate or wait.
template <class Row, class Device, class Rows, class Read, class Write>
void transform(const Device& device, const char* label, const Rows& rows, Count size, const Read& read,
               const Write& write) {
  using Kernel = Transform<Device, Row, Rows, Read, Write>;
  launch(device, label, divide_up<Count>(size, Kernel::tile_size), Kernel{rows, size, read, write});
}

template <class Device, class Offset, class Index, class Read, class Write>
void transform(const Device& device, const char* label, const PatternRef<Offset, Index>& a, const Read& read,
               const Write& write) {
  transform<Index>(device, label, RowOffsets<Offset>{a.offsets, a.rows, a.base}, a.nnz, read, write);
}

/// An entry on its way to a new pattern. The column has the result's base.
template <class Value, class Index>
struct ColumnAndValue {
  Index column;
  Value value;
};

template <class Value, class Index>
struct WriteEntries {
  Index* columns;
  Value* values;

  RIFFLE_INLINE void operator()(Count place, const ColumnAndValue<Value, Index>& entry) const {
    columns[place] = entry.column;
    values[place] = entry.value;
  }
};

template <class Value, class Offset, class Index>
WriteEntries<Value, Index> entries_of(const CsrArrays<Value, Offset, Index>& out) {
  return {out.columns, out.values};
}

}  // namespace riffle::detail::everyday
