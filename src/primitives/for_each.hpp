// Element-wise steps over whole arrays.
#pragma once

#include "team/arithmetic.hpp"

namespace riffle::detail {

template <class Device, class Body>
struct ForEach {
  using Team = TeamOf<Device, Device::Tuning::array_lanes>;
  using Scratch = NoScratch;
  static constexpr int tile_size = Team::lanes * Device::Tuning::array_items;

  Count size;
  Body body;

  RIFFLE_INLINE void operator()(const Team& team, Scratch& /*scratch*/, Count tile) const {
    const Count begin = tile * tile_size;
    if (Team::lanes > 1 && begin + tile_size <= size) {
      RIFFLE_UNROLL
      for (int step = 0; step < tile_size; step += Team::lanes) body(begin + step + team.lane());
    } else {
      const Count end = smaller(size, begin + tile_size);
      RIFFLE_NO_UNROLL
      for (Count item = begin + team.lane(); item < end; item += Team::lanes) body(item);
    }
  }
};

/// Calls body(i) for each i below `size`, in any order. The body is a RIFFLE_LAMBDA or a functor.
template <class Device, class Body>
void for_each(const Device& device, const char* label, Count size, const Body& body) {
  using Kernel = ForEach<Device, Body>;
  launch(device, label, divide_up<Count>(size, Kernel::tile_size), Kernel{size, body});
}

/// Atomics and load hints for the body of a for_each, which has no team.
template <class Device>
using Access = TeamOf<Device, 32>;

// Functors, since a caller's file may compile these with nvcc and run them on a CPU.
template <class T>
struct FillItem {
  T* items;
  T value;
  RIFFLE_INLINE void operator()(Count i) const { items[i] = value; }
};

template <class T>
struct CopyItem {
  const T* from;
  T* to;
  RIFFLE_INLINE void operator()(Count i) const { to[i] = from[i]; }
};

template <class Device, class T>
void fill(const Device& device, T* items, Count size, std::type_identity_t<T> value) {
  for_each(device, "riffle::fill", size, FillItem<T>{items, value});
}

template <class Device, class T>
void copy(const Device& device, const T* from, Count size, T* to) {
  for_each(device, "riffle::copy", size, CopyItem<T>{from, to});
}

}  // namespace riffle::detail
