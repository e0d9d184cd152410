#pragma once

#if __cplusplus < 202002L
#error "Dyad's C++ headers need C++20: compile with -std=c++20"
#endif

#ifdef __CUDACC__
#define DYAD_SHARED __host__ __device__
#else
#define DYAD_SHARED
#endif

// The same source is compiled for several instruction sets. A function that is always inlined or has
// internal linkage leaves no symbol, so the linker cannot hand an AVX-512 copy to an older CPU.
#define DYAD_INLINE DYAD_SHARED inline __attribute__((always_inline))
#define DYAD_OUTLINE static DYAD_SHARED __attribute__((noinline, unused))

#define DYAD_EXPORT __attribute__((visibility("default")))

#ifdef __CUDA_ARCH__
#define DYAD_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define DYAD_UNROLL
#else
#define DYAD_UNROLL _Pragma("GCC unroll 64")
#endif
