// Single IEEE operations that round the same way under any compiler's default flags.
#pragma once

#include <ops/dtype.h>

namespace dyad::detail::ieee {

template <class To, class From>
DYAD_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

// nvcc never fuses or approximates these intrinsics.
#ifdef __CUDA_ARCH__
DYAD_INLINE float multiply(float a, float b) { return __fmul_rn(a, b); }
DYAD_INLINE double multiply(double a, double b) { return __dmul_rn(a, b); }
DYAD_INLINE float divide(float a, float b) { return __fdiv_rn(a, b); }
DYAD_INLINE double divide(double a, double b) { return __ddiv_rn(a, b); }
DYAD_INLINE float fused(float a, float b, float c) { return __fmaf_rn(a, b, c); }
DYAD_INLINE double fused(double a, double b, double c) { return __fma_rn(a, b, c); }
DYAD_INLINE float root(float a) { return __fsqrt_rn(a); }
DYAD_INLINE double root(double a) { return __dsqrt_rn(a); }

// 1 / a within 1 ULP, unless either is subnormal.
DYAD_INLINE float rough_inverse(float a) {
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(a));
  return inverse;
}

// a / b for 16-bit integers. A quotient is whole or short of whole by a part in 2^16, so one that is too
// large by a part in 2^19 to 2^21 truncates alike. Adding 2^23 converts without the slow conversion unit.
DYAD_INLINE int short_quotient(int a, int b) {
  constexpr int kBitsOfRounder = 0x4b400000;
  const auto to_float = [](int n) { return __int_as_float(n + kBitsOfRounder) - 0x1.8p23F; };
  const float reciprocal = rough_inverse(fabsf(to_float(b)));
  const float sum = __fmaf_rz(fabsf(to_float(a)), __fmul_rn(reciprocal, 1 + 0x1p-20F), 0x1.8p23F);
  return (a ^ b) < 0 ? kBitsOfRounder - __float_as_int(sum) : __float_as_int(sum) - kBitsOfRounder;
}
#else
// Hides a value's origin, so that a caller's compiler cannot fuse it into a later addition.
template <class T>
DYAD_INLINE T opaque(T value) {
#if defined(__FMA__) && !defined(DYAD_CONTRACTION_IS_OFF)
  asm("" : "+x"(value));
#elif !defined(__x86_64__) && !defined(DYAD_CONTRACTION_IS_OFF)
  asm("" : "+m"(value));
#endif
  return value;
}
template <class T>
DYAD_INLINE T multiply(T a, T b) {
  return opaque(a * b);
}
template <class T>
DYAD_INLINE T divide(T a, T b) {
  return opaque(a / b);
}
DYAD_INLINE float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
DYAD_INLINE double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }
DYAD_INLINE float root(float a) { return __builtin_sqrtf(a); }
DYAD_INLINE double root(double a) { return __builtin_sqrt(a); }
#endif

#ifdef __CUDA_ARCH__
#define DYAD_EXACT(function) ::function
#else
#define DYAD_EXACT(function) __builtin_##function
#endif
DYAD_INLINE float absolute(float a) { return DYAD_EXACT(fabsf)(a); }
DYAD_INLINE double absolute(double a) { return DYAD_EXACT(fabs)(a); }
DYAD_INLINE float toward_zero(float a) { return DYAD_EXACT(truncf)(a); }
DYAD_INLINE double toward_zero(double a) { return DYAD_EXACT(trunc)(a); }
DYAD_INLINE float downward(float a) { return DYAD_EXACT(floorf)(a); }
DYAD_INLINE double downward(double a) { return DYAD_EXACT(floor)(a); }
#undef DYAD_EXACT

DYAD_INLINE float half_to_float(uint16_t half) {
#ifdef __CUDA_ARCH__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
#else
  const uint32_t size = half & 0x7fffU;
  uint32_t bits = (size << 13) + ((size >= 0x7c00 ? 255U - 31 : 127U - 15) << 23);
  if (size < 0x400) bits = bit_cast<uint32_t>(static_cast<float>(size) * 0x1p-24F);
  return bit_cast<float>(bits | (half & 0x8000U) << 16);
#endif
}

DYAD_INLINE uint16_t float_to_half(float value) {
#ifdef __CUDA_ARCH__
  uint16_t half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
  return half;
#else
  const float size = absolute(value);
  const auto bits = bit_cast<uint32_t>(size);
  uint32_t half = (bits - ((127U - 15) << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
  // A float in [0.5, 1) has float16's subnormal spacing, so this addition does the rounding.
  if (size < 0x1p-14F) half = bit_cast<uint32_t>(size + 0.5F) & 0x7ff;
  if (!(size < 0x1p16F)) half = size >= 0x1p16F ? 0x7c00 : 0x7e00;
  return static_cast<uint16_t>(half | (bit_cast<uint32_t>(value) >> 16 & 0x8000));
#endif
}

}  // namespace dyad::detail::ieee
