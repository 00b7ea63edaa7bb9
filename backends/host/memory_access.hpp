// Atomics and load hints for lanes that run on a CPU. The CUDA backend documents the same names.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <riffle/backends/function.hpp>
#include <thread>
#include <type_traits>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace riffle::detail {

struct HostMemoryAccess {
  template <class T>
  using Same = std::type_identity_t<T>;

  // Scratch belongs to one thread, so its updates are plain.
  template <class T>
  static RIFFLE_INLINE T scratch_add(T* at, Same<T> value) {
    return replace(at, *at + value);
  }
  template <class T>
  static RIFFLE_INLINE T scratch_or(T* at, Same<T> value) {
    return replace(at, *at | value);
  }
  template <class T>
  static RIFFLE_INLINE T scratch_max(T* at, Same<T> value) {
    return replace(at, value > *at ? value : *at);
  }
  template <class T>
  static RIFFLE_INLINE T scratch_cas(T* at, Same<T> expected, Same<T> value) {
    return replace(at, *at == expected ? value : *at);
  }

  template <class T>
  static RIFFLE_INLINE T atomic_add(T* at, Same<T> value) {
    return std::atomic_ref(*at).fetch_add(value, std::memory_order_acq_rel);
  }
  template <class T>
  static RIFFLE_INLINE T atomic_or(T* at, Same<T> value) {
    return std::atomic_ref(*at).fetch_or(value, std::memory_order_acq_rel);
  }
  template <class T>
  static RIFFLE_INLINE T atomic_min(T* at, Same<T> value) {
    T old = atomic_load(at);
    while (value < old && !std::atomic_ref(*at).compare_exchange_weak(old, value)) {
    }
    return old;
  }
  template <class T>
  static RIFFLE_INLINE T atomic_max(T* at, Same<T> value) {
    T old = atomic_load(at);
    while (value > old && !std::atomic_ref(*at).compare_exchange_weak(old, value)) {
    }
    return old;
  }
  template <class T>
  static RIFFLE_INLINE T atomic_cas(T* at, Same<T> expected, Same<T> value) {
    std::atomic_ref(*at).compare_exchange_strong(expected, value);
    return expected;
  }
  template <class T>
  static RIFFLE_INLINE T atomic_load(const T* at) {
    return std::atomic_ref(*const_cast<T*>(at)).load(std::memory_order_acquire);
  }
  template <class T>
  static RIFFLE_INLINE void atomic_store(T* at, Same<T> value) {
    std::atomic_ref(*at).store(value, std::memory_order_release);
  }
  /// The atomics above already acquire and release.
  static RIFFLE_INLINE void memory_fence() {}
  static RIFFLE_INLINE void pause() { std::this_thread::yield(); }

  template <class T>
  static RIFFLE_INLINE T load(const T* at) {
    return *at;
  }
  template <class T>
  static RIFFLE_INLINE T load_once(const T* at) {
    return *at;
  }
  template <class T>
  static RIFFLE_INLINE T load_fresh(const T* at) {
    return *at;
  }
  template <class T>
  static RIFFLE_INLINE void store_once(T* at, Same<T> value) {
    *at = value;
  }
  static RIFFLE_INLINE void prefetch(const void* at) { __builtin_prefetch(at); }
  /// A CPU's own: takes the lines of some items from other cores.
  template <class T>
  static RIFFLE_HOST_INLINE void prefetch_to_write(T* items, std::size_t count) {
    for (std::size_t at = 0; at < count; at += 64 / sizeof(T)) {
#if defined(__x86_64__)
      asm volatile("prefetchw %0" : : "m"(items[at]));  // The built-in needs a compiler flag for this.
#else
      __builtin_prefetch(items + at, 1);
#endif
    }
  }

  /// A CPU's own: writes without reading the old lines, which pays if whole lines are written in turn. The
  /// place and the size are multiples of `streamed_alignment`, and the tile ends with the call below.
  static constexpr int streamed_alignment = 16;
  template <class Block>
  static RIFFLE_HOST_INLINE void store_past_caches(void* at, const Block& block) {
#if defined(__x86_64__)
    __m128i parts[sizeof(Block) / streamed_alignment];
    std::memcpy(parts, &block, sizeof(Block));
    for (unsigned i = 0; i < sizeof(Block) / streamed_alignment; ++i)
      _mm_stream_si128(static_cast<__m128i*>(at) + i, parts[i]);
#else
    std::memcpy(at, &block, sizeof(Block));
#endif
  }
  /// Copies any array, in that way if it `streams`. Its ends share their lines, and are written as usual.
  template <class T>
  static RIFFLE_HOST_INLINE void copy_result(const T* from, std::size_t size, T* to, bool streams) {
    using Line = std::array<char, 64>;
    const auto* source = reinterpret_cast<const char*>(from);
    auto* target = reinterpret_cast<char*>(to);
    const std::size_t bytes = size * sizeof(T);
    std::size_t at = streams ? std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % sizeof(Line)) : bytes;
    std::copy_n(source, at, target);
    for (; at + sizeof(Line) <= bytes; at += sizeof(Line))
      store_past_caches(target + at, *reinterpret_cast<const Line*>(source + at));
    std::copy_n(source + at, bytes - at, target + at);
  }
  /// A CPU's own: bit i is the highest bit of byte i.
  static RIFFLE_HOST_INLINE std::uint32_t high_bits_of_32_bytes(const void* at) {
    std::uint32_t bits = 0;
#if defined(__x86_64__)
    for (int half = 0; half < 2; ++half)
      bits |= static_cast<std::uint32_t>(
                  _mm_movemask_epi8(_mm_loadu_si128(static_cast<const __m128i*>(at) + half)))
              << 16 * half;
#else
    for (int i = 0; i < 32; ++i) bits |= std::uint32_t{static_cast<const std::uint8_t*>(at)[i]} >> 7 << i;
#endif
    return bits;
  }
  static RIFFLE_HOST_INLINE void finish_stores_past_caches() {
#if defined(__x86_64__)
    _mm_sfence();
#endif
  }

 private:
  template <class T>
  static RIFFLE_INLINE T replace(T* at, Same<T> value) {
    const T old = *at;
    *at = value;
    return old;
  }
};

}  // namespace riffle::detail
