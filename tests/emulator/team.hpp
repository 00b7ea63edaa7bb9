// The emulator's team, with the meaning of backends/cuda/team.hpp.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <riffle/backends/host/memory_access.hpp>

#include "emulator/fibers.hpp"

namespace riffle::detail {

template <int Lanes>
class FiberTeam : public HostMemoryAccess {
  static_assert(Lanes % 32 == 0 && Lanes <= 1024);

  template <class T>
  static const emulator::ExchangeSlot* exchange(const T& value) {
    static_assert(Lanes == 32, "exchanges are between the lanes of a warp");
    static_assert(sizeof(T) <= emulator::most_exchange_bytes);
    return emulator::warp_exchange(&value, sizeof(T));
  }

  template <class T>
  static T value_in(const emulator::ExchangeSlot& slot) {
    T value;
    std::memcpy(&value, slot.bytes, sizeof(T));
    return value;
  }

  template <class T>
  static std::uint32_t lanes_holding(T own, T wanted) {
    const emulator::ExchangeSlot* slots = exchange(own);
    std::uint32_t found = 0;
    for (int other = 0; other < 32; ++other)
      found |= (value_in<T>(slots[other]) == wanted ? 1U : 0U) << other;
    return found;
  }

  template <class T, class Combine>
  static T reduce(T own, Combine combine) {
    const emulator::ExchangeSlot* slots = exchange(own);
    T result = value_in<T>(slots[0]);
    for (int other = 1; other < 32; ++other) result = combine(result, value_in<T>(slots[other]));
    return result;
  }

 public:
  using Warp = FiberTeam<32>;
  static constexpr int lanes = Lanes;
  static constexpr int warps = Lanes / 32;

  static int lane() { return emulator::current_lane() % Lanes; }
  static int warp_index() { return lane() / 32; }
  static Warp warp() { return {}; }
  static void sync() { sync_any(false); }
  static bool sync_any(bool vote) {
    if constexpr (Lanes == 32) {
      return ballot(vote) != 0;
    } else {
      return emulator::team_barrier(vote);
    }
  }
  static void pause() { emulator::yield(); }

  template <class T>
  static T shuffle(T value, int from_lane) {
    return value_in<T>(exchange(value)[from_lane & 31]);
  }
  template <class T>
  static T shuffle_up(T value, int distance) {
    return shuffle(value, lane() >= distance ? lane() - distance : lane());
  }
  template <class T>
  static T shuffle_xor(T value, int lane_mask) {
    return shuffle(value, lane() ^ lane_mask);
  }
  static std::uint32_t ballot(bool vote) { return lanes_holding(vote, true); }
  template <class T>
  static std::uint32_t match(T value) {
    return lanes_holding(value, value);
  }
  template <int Bits>
  static std::uint32_t match_small(int value) {
    return match(value & ((1 << Bits) - 1));
  }
  static std::uint32_t lanes_below() { return (1U << Warp::lane()) - 1; }
  static int reduce_add(int value) { return reduce(value, std::plus<>()); }
  static int reduce_min(int value) { return reduce(value, std::ranges::min); }
  static int reduce_max(int value) { return reduce(value, std::ranges::max); }
  static std::uint32_t reduce_or(std::uint32_t value) { return reduce(value, std::bit_or<>()); }
};

}  // namespace riffle::detail
