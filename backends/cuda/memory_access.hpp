// Integer atomics and load hints for lanes on a CUDA device.
#pragma once

#include <cstdint>
#include <cstring>
#include <riffle/backends/function.hpp>
#include <type_traits>

// Kernel code is compiled for the host too, where it is never called and the intrinsics do not exist.
#if defined(__CUDA_ARCH__)
#define RIFFLE_ON_DEVICE(...) __VA_ARGS__
#else
#define RIFFLE_ON_DEVICE(...) __builtin_trap();
#endif

namespace riffle::detail {

class CudaMemoryAccess {
  template <class T>
  using Same = std::type_identity_t<T>;
  // The integer types that CUDA's atomics are declared for.
  template <class T>
  using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  template <class T>
  using Ordered = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Bits<T>>, Bits<T>>;

  template <class Native, class T>
  static RIFFLE_INLINE Native* as(T* at) {
    static_assert(std::is_integral_v<T> && sizeof(T) == sizeof(Native),
                  "atomics take 32- and 64-bit integers");
    return reinterpret_cast<Native*>(at);
  }

  // The widest built-in type that moves a T in aligned parts.
  template <class T>
  using Part = std::conditional_t<
      alignof(T) >= 16, int4,
      std::conditional_t<
          alignof(T) == 8, long long,
          std::conditional_t<alignof(T) == 4, int, std::conditional_t<alignof(T) == 2, short, char>>>>;

  template <class T, class Load>
  static RIFFLE_INLINE T load_parts(const T* at, Load load_part) {
    Part<T> parts[sizeof(T) / sizeof(Part<T>)];
    RIFFLE_UNROLL
    for (unsigned i = 0; i < sizeof(T) / sizeof(Part<T>); ++i) {
      parts[i] = load_part(reinterpret_cast<const Part<T>*>(at) + i);
    }
    T value;
    memcpy(&value, parts, sizeof(T));
    return value;
  }

 public:
  // Atomics on the team's scratch. Each returns the old value.
  template <class T>
  static RIFFLE_INLINE T scratch_add(T* at, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicAdd_block(as<Bits<T>>(at), value);)
  }
  template <class T>
  static RIFFLE_INLINE T scratch_or(T* at, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicOr_block(as<Bits<T>>(at), value);)
  }
  template <class T>
  static RIFFLE_INLINE T scratch_max(T* at, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicMax_block(as<Ordered<T>>(at), value);)
  }
  template <class T>
  static RIFFLE_INLINE T scratch_cas(T* at, Same<T> expected, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicCAS_block(as<Bits<T>>(at), expected, value);)
  }

  // Atomics on global memory. They order nothing else: publish data with memory_fence() before the
  // atomic, and read it with memory_fence() after, then load_fresh.
  template <class T>
  static RIFFLE_INLINE T atomic_add(T* at, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicAdd(as<Bits<T>>(at), value);)
  }
  template <class T>
  static RIFFLE_INLINE T atomic_or(T* at, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicOr(as<Bits<T>>(at), value);)
  }
  template <class T>
  static RIFFLE_INLINE T atomic_min(T* at, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicMin(as<Ordered<T>>(at), value);)
  }
  template <class T>
  static RIFFLE_INLINE T atomic_max(T* at, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicMax(as<Ordered<T>>(at), value);)
  }
  template <class T>
  static RIFFLE_INLINE T atomic_cas(T* at, Same<T> expected, Same<T> value) {
    RIFFLE_ON_DEVICE(return atomicCAS(as<Bits<T>>(at), expected, value);)
  }
  template <class T>
  static RIFFLE_INLINE T atomic_load(const T* at) {
    return *const_cast<const volatile T*>(at);
  }
  template <class T>
  static RIFFLE_INLINE void atomic_store(T* at, Same<T> value) {
    *const_cast<volatile T*>(at) = value;
  }
  static RIFFLE_INLINE void memory_fence() { RIFFLE_ON_DEVICE(__threadfence();) }
  /// Belongs in every loop that waits for another lane or tile.
  static RIFFLE_INLINE void pause() { RIFFLE_ON_DEVICE(__nanosleep(20);) }

  /// Global memory that no lane writes during this launch.
  template <class T>
  static RIFFLE_INLINE T load(const T* at) {
    RIFFLE_ON_DEVICE(return load_parts(at, [](const Part<T>* part) { return __ldg(part); });)
  }
  /// Global memory that will not be read again soon, so it leaves the caches first.
  template <class T>
  static RIFFLE_INLINE T load_once(const T* at) {
    RIFFLE_ON_DEVICE(return load_parts(at, [](const Part<T>* part) { return __ldcs(part); });)
  }
  /// Global memory that another tile of this launch has published.
  template <class T>
  static RIFFLE_INLINE T load_fresh(const T* at) {
    RIFFLE_ON_DEVICE(return load_parts(at, [](const Part<T>* part) { return __ldcg(part); });)
  }
  template <class T>
  static RIFFLE_INLINE void store_once(T* at, Same<T> value) {
    Part<T> parts[sizeof(T) / sizeof(Part<T>)];
    memcpy(parts, &value, sizeof(T));
    RIFFLE_UNROLL
    for (unsigned i = 0; i < sizeof(T) / sizeof(Part<T>); ++i) {
      RIFFLE_ON_DEVICE(__stcs(reinterpret_cast<Part<T>*>(at) + i, parts[i]);)
    }
  }
  static RIFFLE_INLINE void prefetch([[maybe_unused]] const void* at) {
    RIFFLE_ON_DEVICE(asm volatile("prefetch.global.L2 [%0];" ::"l"(at));)
  }
};

}  // namespace riffle::detail
