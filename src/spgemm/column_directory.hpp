// Finds a column's place among a task's sorted columns, in a few steps that are the same for all lanes.
//
// The span of the columns is cut into equal buckets, and the directory has each bucket's first place. If
// no bucket has a gap, as on structured meshes and in narrow rows, the place follows by one addition.
// Otherwise a binary search as deep as the fullest bucket needs finishes the job.
#pragma once

#include <cstdint>

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <class Warp, int Capacity, int Buckets, class Index>
class ColumnDirectory {
  static_assert(Capacity <= 1 << 15);

 public:
  /// A column, counted from the task's first.
  using Key = std::make_unsigned_t<Index>;

  struct Scratch {
    Key keys[Capacity];
    std::uint16_t firsts[Buckets];
  };

  /// `columns` has `size` ascending indices from `lowest` to `highest`.
  RIFFLE_INLINE ColumnDirectory(const Warp& warp, Scratch& scratch, const Index* columns, int size,
                                Index lowest, Index highest)
      : scratch_(scratch), last_(size - 1) {
    // A CPU keeps the directory small enough for its first cache.
    const int bucket_bits =
        highest_bit(static_cast<unsigned>(Warp::lanes == 1 ? smaller(Buckets, 16 * size) : Buckets));
    shift_ = larger(0, highest_bit(static_cast<Key>(highest - lowest)) + 1 - bucket_bits);
    if constexpr (Warp::lanes == 1) {
      build_alone(columns, size, lowest);
    } else {
      build_together(warp, columns, size, lowest);
    }
  }

  /// The places of several keys, none above the last. One that is absent gets any place.
  template <int Size>
  RIFFLE_INLINE void find(const Key (&keys)[Size], int (&places)[Size]) const {
    if (depth_ == 0) {
      RIFFLE_UNROLL
      for (int i = 0; i < Size; ++i)
        places[i] = static_cast<std::uint16_t>(scratch_.firsts[keys[i] >> shift_] + keys[i]);
      return;
    }
    RIFFLE_UNROLL
    for (int i = 0; i < Size; ++i) places[i] = scratch_.firsts[keys[i] >> shift_];
    RIFFLE_NO_UNROLL
    for (int step = 1 << (depth_ - 1); step > 0; step >>= 1) {
      RIFFLE_UNROLL
      for (int i = 0; i < Size; ++i) {
        const int probe = smaller(places[i] + step, last_);
        places[i] = scratch_.keys[probe] <= keys[i] ? probe : places[i];
      }
    }
  }

  [[nodiscard]] RIFFLE_INLINE bool holds(int place, Key key) const {
    return place <= last_ && scratch_.keys[place] == key;
  }

 private:
  RIFFLE_INLINE void build_together(const Warp& warp, const Index* columns, int size, Index lowest) {
    Key* keys = scratch_.keys;
    for (int place = warp.lane(); place < size; place += Warp::lanes)
      keys[place] = warp.load_once(columns + place) - lowest;
    warp.sync();
    // Each bucket's first lane leaves place - key, which serves as it is if no bucket has a gap.
    bool gap = false;
    for (int place = warp.lane(); place < size; place += Warp::lanes) {
      const Key key = keys[place];
      const Key before = keys[larger(place - 1, 0)];
      if (place == 0 || key >> shift_ != before >> shift_) {
        scratch_.firsts[key >> shift_] = static_cast<std::uint16_t>(place - key);
      } else if (key != before + 1) {
        gap = true;
      }
    }
    if (!warp.sync_any(gap)) return;

    int fullest = 0;
    int bucket_first = 0;
    for (int first = 0; first < size; first += Warp::lanes) {
      const int place = first + warp.lane();
      const Key bucket = keys[smaller(place, last_)] >> shift_;
      const bool opens = place < size && (place == 0 || bucket != keys[place - 1] >> shift_);
      if (opens) scratch_.firsts[bucket] = static_cast<std::uint16_t>(place);
      const std::uint32_t openers = warp.ballot(opens);
      const std::uint32_t up_to_here = openers & (2 * warp.lanes_below() + 1);
      if (place < size)
        fullest = larger(fullest, place - (up_to_here != 0 ? first + highest_bit(up_to_here) : bucket_first));
      if (openers != 0) bucket_first = first + highest_bit(openers);
    }
    depth_ = highest_bit(static_cast<unsigned>(warp.reduce_max(fullest))) + 1;
    warp.sync();
  }

  /// Going backwards, the last store to a bucket is its first place, with no branch.
  RIFFLE_INLINE void build_alone(const Index* columns, int size, Index lowest) {
    int fullest = 1;
    int run = 0;
    Key after = ~Key{0};
    for (int place = size - 1; place >= 0; --place) {
      const Key key = scratch_.keys[place] = columns[place] - lowest;
      scratch_.firsts[key >> shift_] = static_cast<std::uint16_t>(place);
      run = (run + 1) & -static_cast<int>(key >> shift_ == after);
      fullest = larger(fullest, run);
      after = key >> shift_;
    }
    depth_ = highest_bit(static_cast<unsigned>(fullest)) + 1;
  }

  Scratch& scratch_;
  int last_;
  int shift_;
  int depth_ = 0;
};

}  // namespace riffle::detail
