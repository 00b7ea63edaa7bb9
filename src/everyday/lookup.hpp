// Finding one entry, and finding the first fault in an argument.
#pragma once

#include <riffle/detail/kernels/everyday.hpp>

#include "primitives/tally.hpp"
#include "team/search.hpp"

namespace riffle::detail::everyday {

/// The first entry of a canonical row that is not left of `column`.
template <class Offset, class Index>
RIFFLE_INLINE Offset first_from(const PatternRef<Offset, Index>& a, Count row, Count column) {
  return partition_point(a.row_begin(row), a.row_end(row), [&](Offset at) { return a.column(at) < column; });
}

/// The entry in that place, or -1.
template <class Offset, class Index>
RIFFLE_INLINE Offset find_entry(const PatternRef<Offset, Index>& a, Count row, Count column) {
  const Offset at = first_from(a, row, column);
  return at < a.row_end(row) && a.column(at) == column ? at : -1;
}

template <class Test>
struct DistanceToEnd {
  Count size;
  Test test;
  RIFFLE_INLINE Count operator()(Count i) const { return test(i) ? size - i : 0; }
};

/// The first number below `size` for which the test holds, or `size`. Waits.
template <class Device, class Test>
Count first_where(const Device& device, const char* label, Count size, const Test& test) {
  return size - tally(device, label, size, DistanceToEnd<Test>{size, test}).highest;
}

/// Refuses a list with an item that is not one of the `bound` numbers from `base` on. Waits.
template <class Device, class Index>
void check_list(const Device& device, const char* operation, const char* name, IndexList<Index> list,
                int base, Count bound) {
  const Count bad = first_where(
      device, "riffle::everyday::check_list", list.size,
      RIFFLE_LAMBDA(Count i) { return list.items[i] < base || list.items[i] - base >= bound; });
  if (bad == list.size) return;
  refuse(operation, ": ", name, "[", bad, "] is ", read_back(device, list.items + bad), " but must be from ",
         base, " to ", bound - 1 + base);
}

/// A copy of a small host array.
template <class Device, class T>
Buffer<T> upload(const Device& device, std::span<const T> items) {
  Buffer<T> buffer(device, std::ssize(items));
  if (!items.empty()) device.write_bytes(buffer.data(), items.data(), items.size_bytes());
  return buffer;
}

}  // namespace riffle::detail::everyday
