// A CPU's team: one lane, which is also its own warp. Barriers and exchanges vanish.
#pragma once

#include <cstdint>
#include <riffle/backends/host/memory_access.hpp>
#include <riffle/backends/host/wide_vectors.hpp>

namespace riffle::detail {

class OneLane : public HostMemoryAccess {
 public:
  using Warp = OneLane;
  using Wide = WideVectors;
  static constexpr int lanes = 1;
  static constexpr int warps = 1;

  explicit OneLane(int worker) : worker_(worker) {}

  /// Below device.workers(), and unique among running tiles: an index for per-thread workspace.
  [[nodiscard]] int worker() const { return worker_; }

  static constexpr int lane() { return 0; }
  static constexpr int warp_index() { return 0; }
  [[nodiscard]] Warp warp() const { return *this; }
  static void sync() {}
  static bool sync_any(bool vote) { return vote; }

  template <class T>
  static T shuffle(T value, int /*from_lane*/) {
    return value;
  }
  template <class T>
  static T shuffle_up(T value, int /*distance*/) {
    return value;
  }
  template <class T>
  static T shuffle_xor(T value, int /*lane_mask*/) {
    return value;
  }
  static std::uint32_t ballot(bool vote) { return vote ? 1 : 0; }
  template <class T>
  static std::uint32_t match(T /*value*/) {
    return 1;
  }
  static constexpr std::uint32_t lanes_below() { return 0; }
  static int reduce_add(int value) { return value; }
  static int reduce_min(int value) { return value; }
  static int reduce_max(int value) { return value; }
  static std::uint32_t reduce_or(std::uint32_t value) { return value; }

 private:
  int worker_;
};

}  // namespace riffle::detail
