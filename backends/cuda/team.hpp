// A CUDA block as a team. A team of 32 is a warp, and only a warp has the exchanges. Every lane of the
// team or warp must reach each barrier and exchange; a whole warp that has returned is not waited for.
#pragma once

#include <riffle/backends/cuda/memory_access.hpp>

namespace riffle::detail {

template <int Lanes>
class CudaTeam : public CudaMemoryAccess {
  static_assert(Lanes % 32 == 0 && Lanes <= 1024);
  static constexpr unsigned all_lanes = 0xffffffffU;

  template <class T, class Exchange>
  static RIFFLE_INLINE T exchange_words(T value, Exchange exchange) {
    static_assert(Lanes == 32, "exchanges are between the lanes of a warp");
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    RIFFLE_UNROLL
    for (unsigned& word : words) word = exchange(word);
    memcpy(&value, words, sizeof(T));
    return value;
  }

  // Devices before Ampere have no reduction instructions.
  template <class T, class Combine>
  static RIFFLE_INLINE T butterfly(T value, Combine combine) {
    RIFFLE_UNROLL
    for (int mask = 16; mask > 0; mask /= 2) value = combine(value, shuffle_xor(value, mask));
    return value;
  }

 public:
  using Warp = CudaTeam<32>;
  static constexpr int lanes = Lanes;
  static constexpr int warps = Lanes / 32;

  // Kokkos lays a team out along y.
  static RIFFLE_INLINE int lane() {
    RIFFLE_ON_DEVICE(if constexpr (Lanes == 32) return threadIdx.y % 32; const unsigned index = threadIdx.y;
                     __builtin_assume(index < Lanes); return index;)
  }
  static RIFFLE_INLINE int warp_index() { return Lanes == 32 ? 0 : lane() / 32; }
  static RIFFLE_INLINE Warp warp() { return {}; }

  /// A barrier, after which each lane sees what the others wrote before it.
  static RIFFLE_INLINE void sync() { RIFFLE_ON_DEVICE(Lanes == 32 ? __syncwarp() : __syncthreads();) }
  /// A barrier that also tells whether any lane voted true.
  static RIFFLE_INLINE bool sync_any(bool vote) {
    RIFFLE_ON_DEVICE(return Lanes == 32 ? (__syncwarp(), __any_sync(all_lanes, vote))
                                        : __syncthreads_or(vote);)
  }

  // Exchanges. They do not order memory. A lane with no partner gets its own value.
  template <class T>
  static RIFFLE_INLINE T shuffle(T value, int from_lane) {
    RIFFLE_ON_DEVICE(
        return exchange_words(value, [=](unsigned w) { return __shfl_sync(all_lanes, w, from_lane); });)
  }
  template <class T>
  static RIFFLE_INLINE T shuffle_up(T value, int distance) {
    RIFFLE_ON_DEVICE(
        return exchange_words(value, [=](unsigned w) { return __shfl_up_sync(all_lanes, w, distance); });)
  }
  template <class T>
  static RIFFLE_INLINE T shuffle_xor(T value, int lane_mask) {
    RIFFLE_ON_DEVICE(
        return exchange_words(value, [=](unsigned w) { return __shfl_xor_sync(all_lanes, w, lane_mask); });)
  }
  /// The lanes that voted true, a bit each.
  static RIFFLE_INLINE std::uint32_t ballot(bool vote) {
    RIFFLE_ON_DEVICE(return __ballot_sync(all_lanes, vote);)
  }
  /// The lanes that hold the same integer as this one.
  template <class T>
  static RIFFLE_INLINE std::uint32_t match(T value) {
    RIFFLE_ON_DEVICE(return __match_any_sync(all_lanes, value);)
  }
  /// The same for an integer below 2^Bits, in a time that does not grow with the number of distinct values.
  template <int Bits>
  static RIFFLE_INLINE std::uint32_t match_small([[maybe_unused]] int value) {
    std::uint32_t peers = all_lanes;
    // Written in C++, this takes twice the instructions. The bits come five at a time, since ptxas 13.0 tests
    // seven at once if it can, and then fails for want of a predicate register.
    RIFFLE_UNROLL
    for (int bit = 0; bit < Bits; ++bit) {
      std::uint32_t agreeing = 0;
      RIFFLE_ON_DEVICE(
          asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                       "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }" : "=r"(
                           agreeing) : "r"(value >> bit / 5 * 5),
                       "r"(1 << bit % 5));)
      peers &= agreeing;
    }
    return peers;
  }
  static RIFFLE_INLINE std::uint32_t lanes_below() { return (1U << Warp::lane()) - 1; }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static RIFFLE_INLINE int reduce_add(int value) { return __reduce_add_sync(all_lanes, value); }
  static RIFFLE_INLINE int reduce_min(int value) { return __reduce_min_sync(all_lanes, value); }
  static RIFFLE_INLINE int reduce_max(int value) { return __reduce_max_sync(all_lanes, value); }
  static RIFFLE_INLINE std::uint32_t reduce_or(std::uint32_t value) {
    return __reduce_or_sync(all_lanes, value);
  }
#else
  static RIFFLE_INLINE int reduce_add(int value) {
    return butterfly(value, [](int a, int b) { return a + b; });
  }
  static RIFFLE_INLINE int reduce_min(int value) {
    return butterfly(value, [](int a, int b) { return a < b ? a : b; });
  }
  static RIFFLE_INLINE int reduce_max(int value) {
    return butterfly(value, [](int a, int b) { return a > b ? a : b; });
  }
  static RIFFLE_INLINE std::uint32_t reduce_or(std::uint32_t value) {
    return butterfly(value, [](std::uint32_t a, std::uint32_t b) { return a | b; });
  }
#endif
};

}  // namespace riffle::detail
