// Checks of a jagged collection and of lists of row numbers.
#pragma once

#include <riffle/detail/kernels/row_dots.hpp>

#include "primitives/for_each.hpp"
#include "primitives/workspace.hpp"
#include "team/search.hpp"

namespace riffle::detail {

template <class Device, class Faulty>
struct NoteFault {
  Count size;
  Faulty faulty;
  Count* from_end;

  RIFFLE_INLINE void operator()(Count at) const {
    if (faulty(at)) Access<Device>::atomic_max(from_end, size - at);
  }
};

/// The first i below `size` for which faulty(i) holds, or `size`. Waits.
template <class Device, class Faulty>
Count first_fault(const Device& device, Count size, const Faulty& faulty) {
  const auto from_end = zeroed<Count>(device, 1);
  for_each(device, "riffle::row_dots::check", size, NoteFault<Device, Faulty>{size, faulty, from_end.data()});
  return size - read_back(device, from_end.data());
}

template <class Jagged>
struct BadOffset {
  Jagged a;
  RIFFLE_INLINE bool operator()(Count row) const {
    return (row == 0 ? a.begin(0) != 0 : a.begin(row) < a.begin(row - 1)) ||
           (row == a.rows && a.begin(row) != a.entries);
  }
};

/// A key may fail to exceed the one before it only at the start of a row.
template <class Jagged>
struct BadKey {
  Jagged a;
  RIFFLE_INLINE bool operator()(Count entry) const {
    if (entry == 0 || a.keys[entry] > a.keys[entry - 1]) return false;
    return a.begin(partition_point(Count{0}, a.rows, [&](Count row) { return a.begin(row) < entry; })) !=
           entry;
  }
};

template <class Device, class Jagged>
void check_jagged(const Device& device, const Jagged& a) {
  if (const Count row = first_fault(device, a.rows + 1, BadOffset<Jagged>{a}); row <= a.rows) {
    refuse("jagged_rows: offsets[", row, "] is ", read_back(device, a.offsets + row),
           " but the offsets must rise from 0 to ", a.entries);
  }
  if (const Count entry = first_fault(device, a.entries, BadKey<Jagged>{a}); entry < a.entries) {
    refuse("jagged_rows: keys[", entry, "] does not exceed the key before it in its row");
  }
}

struct BadRow {
  OffsetArray list;
  Count rows;
  RIFFLE_INLINE bool operator()(Count at) const { return list[at] < 0 || list[at] >= rows; }
};

template <class Device>
void check_row_list(const Device& device, const char* name, const OffsetArray& list, Count count,
                    Count rows) {
  if (list.data == nullptr) return;
  const Count at = first_fault(device, count, BadRow{list, rows});
  if (at == count) return;
  const Count row = list.wide ? read_back(device, static_cast<const std::int64_t*>(list.data) + at)
                              : read_back(device, static_cast<const std::int32_t*>(list.data) + at);
  refuse("row_dots: ", name, "_rows[", at, "] is ", row, " but ", name, " has ", rows, " rows, counted from ",
         list.base);
}

}  // namespace riffle::detail
