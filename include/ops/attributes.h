// Macros that every header needs.
#pragma once

#if __cplusplus < 202002L
#error "Dyad's C++ headers need C++20: compile with -std=c++20"
#endif

#if defined(DYAD_CONTRACTION_IS_OFF) && (defined(__FAST_MATH__) || __FINITE_MATH_ONLY__)
#error "Dyad's kernels need IEEE arithmetic: compile them without -ffast-math"
#endif

#ifdef __CUDACC__
#define DYAD_HOST_DEVICE __host__ __device__
#else
#define DYAD_HOST_DEVICE
#endif

// The same source is compiled for several instruction sets. A function that is always inlined or has
// internal linkage leaves no symbol, so the linker cannot hand an AVX-512 copy to an older CPU.
#define DYAD_INLINE DYAD_HOST_DEVICE inline __attribute__((always_inline))
#define DYAD_NOINLINE static DYAD_HOST_DEVICE __attribute__((noinline, unused))

#define DYAD_EXPORT __attribute__((visibility("default")))

// This name is part of every exported C++ symbol. It must change when a release changes a struct or a
// function that callers have compiled in, so that an older binary fails to load instead of misbehaving.
#define DYAD_ABI v2

// Declaring detail here makes each later `namespace dyad::detail` reopen the versioned one.
// NOLINTNEXTLINE(modernize-concat-nested-namespaces): they are already
namespace dyad::inline DYAD_ABI::detail {}

// These state Dyad's own preconditions, and the sanitized builds check them. A caller's mistake is an Error.
#if defined(DYAD_ASSERTIONS) && !defined(__CUDA_ARCH__)
#include <cassert>
#define DYAD_ASSERT(condition) assert(condition)
#define DYAD_UNREACHABLE() (assert(false), __builtin_trap())
#else
#define DYAD_ASSERT(condition) static_cast<void>(sizeof(condition))
#define DYAD_UNREACHABLE() __builtin_unreachable()
#endif

#ifdef __CUDA_ARCH__
#define DYAD_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define DYAD_UNROLL
#else
#define DYAD_UNROLL _Pragma("GCC unroll 64")
#endif
