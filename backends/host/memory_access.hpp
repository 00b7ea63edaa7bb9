// Atomics and load hints for lanes that run on a CPU. The CUDA backend documents the same names.
#pragma once

#include <atomic>
#include <riffle/backends/function.hpp>
#include <thread>
#include <type_traits>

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

 private:
  template <class T>
  static RIFFLE_INLINE T replace(T* at, Same<T> value) {
    const T old = *at;
    *at = value;
    return old;
  }
};

}  // namespace riffle::detail
