// A CPU's vectors of 64 bytes. Only a kernel that declares `wide` may use them, and a driver launches it only
// where they exist.
#pragma once

#include <cstdint>

#if defined(__x86_64__) && !defined(__CUDACC__)
#include <immintrin.h>
#define RIFFLE_WIDE_TARGET gnu::target("avx512f,avx512vl,avx512dq,avx512bw,avx2,bmi,bmi2,lzcnt")
#endif

namespace riffle::detail {

#if defined(RIFFLE_WIDE_TARGET)
struct WideVectors {
  static constexpr bool compiled = true;

  static bool exist() { return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"); }

  /// Whether `gather` beats eight loads. It does on Intel's cores from Sapphire Rapids on, which this feature
  /// marks. Microcode slows it on earlier ones and on AMD's.
  static bool gather_quickly() { return __builtin_cpu_supports("avx512fp16"); }

  /// to[i] = from[steps[i]], for eight steps.
  template <class Real, class Step>
  [[RIFFLE_WIDE_TARGET]] static void gather(const Real* from, const Step* steps, Real* to) {
    // Told that the mask is full, GCC gathers into a register in use, and so waits for its last value.
    __mmask8 all = 0xff;
    asm("" : "+Yk"(all));
    if constexpr (sizeof(Step) == 8 && sizeof(Real) == 8) {
      _mm512_storeu_pd(to, _mm512_mask_i64gather_pd(__m512d{}, all, _mm512_loadu_si512(steps), from, 8));
    } else if constexpr (sizeof(Step) == 8) {
      _mm256_storeu_ps(to, _mm512_mask_i64gather_ps(__m256{}, all, _mm512_loadu_si512(steps), from, 4));
    } else {
      __m256i places;
      if constexpr (sizeof(Step) == 1) places = _mm256_cvtepu8_epi32(_mm_loadu_si64(steps));
      if constexpr (sizeof(Step) == 2) places = _mm256_cvtepu16_epi32(_mm_loadu_epi16(steps));
      if constexpr (sizeof(Step) == 4) places = _mm256_loadu_epi32(steps);
      if constexpr (sizeof(Real) == 8) {
        _mm512_storeu_pd(to, _mm512_mask_i32gather_pd(__m512d{}, all, places, from, 8));
      } else {
        _mm256_storeu_ps(to, _mm256_mmask_i32gather_ps(__m256{}, all, places, from, 4));
      }
    }
  }

  /// The same for four steps.
  template <class Real>
  [[RIFFLE_WIDE_TARGET]] static void gather_four(const Real* from, const std::int32_t* steps, Real* to) {
    if constexpr (sizeof(Real) == 8) {
      _mm256_storeu_pd(to, _mm256_mmask_i32gather_pd(__m256d{}, 0xf, _mm_loadu_epi32(steps), from, 8));
    } else {
      _mm_storeu_ps(to, _mm_mmask_i32gather_ps(__m128{}, 0xf, _mm_loadu_epi32(steps), from, 4));
    }
  }
};
#else
struct WideVectors {
  static constexpr bool compiled = false;
};
#endif

}  // namespace riffle::detail
