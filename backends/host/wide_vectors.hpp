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

  template <class Step>
  [[RIFFLE_WIDE_TARGET]] static __m256i widened(const Step* steps) {
    if constexpr (sizeof(Step) == 1) return _mm256_cvtepu8_epi32(_mm_loadu_si64(steps));
    if constexpr (sizeof(Step) == 2) return _mm256_cvtepu16_epi32(_mm_loadu_epi16(steps));
    return _mm256_loadu_epi32(steps);
  }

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
      const __m256i places = widened(steps);
      if constexpr (sizeof(Real) == 8) {
        _mm512_storeu_pd(to, _mm512_mask_i32gather_pd(__m512d{}, all, places, from, 8));
      } else {
        _mm256_storeu_ps(to, _mm256_mmask_i32gather_ps(__m256{}, all, places, from, 4));
      }
    }
  }

  /// Writes a whole, aligned cache line without reading it.
  [[RIFFLE_WIDE_TARGET]] static void store_past_caches(void* line, const void* from) {
    _mm512_stream_si512(static_cast<__m512i*>(line), _mm512_loadu_si512(from));
  }

  /// Rows of whole vectors that all start equally far into a cache line. A load that spans two lines and
  /// misses holds up the next ones, so a row is read line by line, and its two partial lines share a vector.
  /// The elements are then turned round by the same distance in every row.
  struct Turn {
    int bytes;

    /// The first vector of a turned row that starts in the line `first`, and ends in the line `last`.
    [[RIFFLE_WIDE_TARGET]] void load_ends(const void* first, const void* last, void* to) const {
      using Line = char[64];
      __m512 joined;
      // In assembly, since C++ may not read the rest of those lines.
      asm("vmovups %1, %0\n\tvmovups %2, %0%{%3%}"
          : "=&v"(joined)
          : "m"(*static_cast<const Line*>(first)), "m"(*static_cast<const Line*>(last)),
            "Yk"(static_cast<__mmask16>((1 << bytes / 4) - 1)));
      _mm512_storeu_ps(to, joined);
    }

    /// A vector of the row as it is stored, from the turned one at its place and the next, cyclically.
    [[RIFFLE_WIDE_TARGET]] void straighten(const void* own, const void* next, void* to) const {
      const __m512i places =
          _mm512_add_epi32(_mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                           _mm512_set1_epi32(bytes / 4));
      _mm512_storeu_ps(to, _mm512_permutex2var_ps(_mm512_loadu_ps(own), places, _mm512_loadu_ps(next)));
    }
  };

  /// Eight steps of which at most four differ from the one before, so that half a gather serves them all.
  struct Repeats {
    __m256i distinct;
    __m512i groups;

    /// Bit i is set if step i repeats the one before.
    [[RIFFLE_WIDE_TARGET]] void take(unsigned repeats) {
      const __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
      distinct = _mm256_maskz_compress_epi32(static_cast<__mmask8>(~repeats), places);
      // A multiplication sums the bytes, each of which holds one bit, up to each byte.
      const std::uint64_t sums = _pdep_u64(~repeats & 0xfe, 0x0101010101010101) * 0x0101010101010101;
      groups = _mm512_maskz_cvtepu8_epi64(0xff, _mm_cvtsi64_si128(static_cast<long long>(sums)));
    }

    template <class Step>
    [[RIFFLE_WIDE_TARGET]] void gather(const double* from, const Step* steps, double* to) const {
      const __m128i places = _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(widened(steps), distinct));
      const __m256d found = _mm256_mmask_i32gather_pd(__m256d{}, 0xf, places, from, 8);
      _mm512_storeu_pd(to, _mm512_maskz_permutexvar_pd(0xff, groups, _mm512_castpd256_pd512(found)));
    }
  };

  /// to[i] = from[steps[i]], for four steps.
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

  static bool exist() { return false; }
};
#endif

}  // namespace riffle::detail
