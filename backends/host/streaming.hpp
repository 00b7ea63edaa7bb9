// Stores that go around the caches, and so do not first read the line that they replace.
#pragma once

#include <cstring>
#include <riffle/backends/function.hpp>

#if defined(__x86_64__) && !defined(__CUDACC__)
#include <emmintrin.h>
#endif

namespace riffle::detail {

inline constexpr int streaming_alignment = 16;

/// `to` is a multiple of `streaming_alignment`, and so is the size.
template <class T>
RIFFLE_INLINE void store_streaming(void* to, const T& value) {
#if defined(__x86_64__) && !defined(__CUDACC__)
  for (unsigned at = 0; at < sizeof(T) / sizeof(__m128i); ++at) {
    _mm_stream_si128(static_cast<__m128i*>(to) + at,
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(&value) + at));
  }
#else
  std::memcpy(to, &value, sizeof(T));
#endif
}

/// Must follow streaming stores before another thread reads them.
RIFFLE_INLINE void finish_streaming() {
#if defined(__x86_64__) && !defined(__CUDACC__)
  _mm_sfence();
#endif
}

}  // namespace riffle::detail
