// Annotations for code that runs inside kernels. Kokkos's own macros would force every file that uses
// them through the device compiler; these let the host kernels be compiled by the host compiler alone.
#pragma once

#if defined(__CUDACC__)
#define RIFFLE_INLINE __host__ __device__ __forceinline__
// Not __host__ too: nvcc copies such a lambda through pointers that belong to one translation unit, and these
// are null if the linker takes the code that makes it and the code that copies it from different ones.
#define RIFFLE_LAMBDA [=] __device__
#else
#define RIFFLE_INLINE inline __attribute__((always_inline))
#define RIFFLE_LAMBDA [=]
#endif

// A device keeps an array in registers only if every loop over it is unrolled.
#if defined(__CUDA_ARCH__)
#define RIFFLE_UNROLL _Pragma("unroll")
#define RIFFLE_NO_UNROLL _Pragma("unroll 1")
#else
#define RIFFLE_UNROLL
#define RIFFLE_NO_UNROLL
#endif

// Follows the parameters of a lambda in a kernel's inner loop. GCC otherwise leaves a large one out of
// line, and so out of the clone for wider vector units.
#if defined(__CUDACC__)
#define RIFFLE_INLINED
#else
#define RIFFLE_INLINED __attribute__((always_inline))
#endif

// For the one-lane form of a step, which may use what only a CPU has.
#define RIFFLE_HOST_INLINE inline __attribute__((always_inline))

// For a short loop that only a CPU runs, and that its compiler would leave rolled or turn into a memcpy.
#if defined(__CUDACC__)
#define RIFFLE_UNROLL_ON_HOST
#else
#define RIFFLE_UNROLL_ON_HOST _Pragma("GCC unroll 32")
#endif

// Precedes a loop that seldom runs, so that no compiler spends code and time on unrolling it.
#if defined(__CUDACC__)
#define RIFFLE_COLD_LOOP RIFFLE_NO_UNROLL
#else
#define RIFFLE_COLD_LOOP _Pragma("GCC unroll 1")
#endif
