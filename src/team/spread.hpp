// Spreads the items of a warp's segments, one segment to a lane, evenly over its lanes.
#pragma once

#include "team/scan.hpp"

namespace riffle::detail {

/// Numbers the items segment after segment. A step is as many consecutive items as the warp has lanes.
template <class Warp, class Position>
class Spread {
 public:
  using Item = std::make_unsigned_t<Position>;

  /// This lane's segment is [begin, begin + length). `shifts` is scratch for one position a lane.
  RIFFLE_INLINE Spread(const Warp& warp, Item* shifts, Position begin, Position length) : shifts_(shifts) {
    const Prefix<Item> prefix = warp_prefix(warp, static_cast<Item>(length));
    total_ = prefix.total;
    first_ = length > 0 ? prefix.before : total_;
    rank_ = count_bits(warp.ballot(length > 0) & warp.lanes_below());
    warp.sync();
    if (length > 0) shifts[rank_] = static_cast<Item>(begin) - first_;
    warp.sync();
  }

  [[nodiscard]] RIFFLE_INLINE Item total() const { return total_; }
  /// The number of lower lanes whose segments are not empty.
  [[nodiscard]] RIFFLE_INLINE int rank() const { return rank_; }

  /// The rank of the segment that holds item `step + lane`, if there is such an item. For all lanes.
  [[nodiscard]] RIFFLE_INLINE int segment(const Warp& warp, Item step) const {
    const Item place = first_ - step;
    const std::uint32_t heads = warp.reduce_or(place < Warp::lanes ? 1U << place : 0U);
    return count_bits(warp.ballot(first_ < step)) + count_bits(heads & (2 * warp.lanes_below() + 1)) - 1;
  }

  [[nodiscard]] RIFFLE_INLINE Item position(int segment, Item item) const { return shifts_[segment] + item; }

 private:
  const Item* shifts_;
  Item first_;
  Item total_;
  int rank_;
};

}  // namespace riffle::detail
