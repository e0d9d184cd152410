// The ops of one operand, which serve formulas.
#pragma once

#include <ops/math/arcsine.h>
#include <ops/math/atan2.h>
#include <ops/math/erf.h>
#include <ops/math/hyperbolic.h>
#include <ops/math/log.h>
#include <ops/math/roots.h>
#include <ops/math/short_log.h>
#include <ops/math/sine.h>
#include <ops/math/tangent.h>

namespace dyad::detail::ops {

struct Negative {
  DYAD_INLINE static auto apply(auto x) { return negate(x); }
};

struct Abs {
  template <class V>
  DYAD_INLINE static V apply(V x) {
    return from_bits<V>(magnitude(x));
  }
};

// An integer is already whole.
template <class Rounding>
struct ToWhole {
  template <class V>
  DYAD_INLINE static V apply(V x) {
    if constexpr (kIsFloat<V>) {
      return Rounding::round(x);
    } else {
      return x;
    }
  }
};

struct Floor : ToWhole<Floor> {
  DYAD_INLINE static auto round(auto x) { return floor(x); }
};

struct Ceil : ToWhole<Ceil> {
  DYAD_INLINE static auto round(auto x) { return negate(floor(negate(x))); }
};

struct Rint : ToWhole<Rint> {
  template <class V>
  DYAD_INLINE static V round(V x) {
    // Floats from this size up have no fraction, so adding it rounds a smaller one to the nearest even.
    constexpr double kWhole = kTwoTo<Format<V>::kFraction>;
    return select(abs(x) < kWhole, flip_sign((abs(x) + kWhole) - kWhole, x), x);
  }
};

#define DYAD_FUNCTION_OP(Name, function)                          \
  struct Name {                                                   \
    DYAD_INLINE static auto apply(auto x) { return function(x); } \
  };
DYAD_FUNCTION_OP(Sqrt, sqrt)
DYAD_FUNCTION_OP(Exp, exp)
DYAD_FUNCTION_OP(Expm1, expm1)
DYAD_FUNCTION_OP(Log, log)
DYAD_FUNCTION_OP(Log1p, log1p)
DYAD_FUNCTION_OP(Tanh, tanh)
DYAD_FUNCTION_OP(Sigmoid, sigmoid)
DYAD_FUNCTION_OP(Erf, erf)
DYAD_FUNCTION_OP(Erfc, erfc)
DYAD_FUNCTION_OP(Sin, sin)
DYAD_FUNCTION_OP(Cos, cos)
DYAD_FUNCTION_OP(Tan, tan)
DYAD_FUNCTION_OP(Asin, asin)
DYAD_FUNCTION_OP(Acos, acos)
DYAD_FUNCTION_OP(Atan, atan)
DYAD_FUNCTION_OP(Sinh, sinh)
DYAD_FUNCTION_OP(Cosh, cosh)
DYAD_FUNCTION_OP(Asinh, asinh)
DYAD_FUNCTION_OP(Acosh, acosh)
DYAD_FUNCTION_OP(Atanh, atanh)
DYAD_FUNCTION_OP(Exp2, exp2)
DYAD_FUNCTION_OP(Log2, log2)
DYAD_FUNCTION_OP(Log10, log10)
DYAD_FUNCTION_OP(Cbrt, cbrt)
#undef DYAD_FUNCTION_OP

}  // namespace dyad::detail::ops
