// The ops that libnd4j has only in its scalar table: activations and their derivatives, with a parameter s.
#pragma once

#include <ops/definitions/comparison.h>
#include <ops/math/log.h>
#include <ops/math/short_exponential.h>

namespace dyad::detail::ops {

struct RELU {
  DYAD_INLINE static auto apply(auto x, auto s, const Params& p) {
    return select(LessThan::apply(x, s, p), s, x);
  }
};

struct RELU6 {
  template <class V>
  DYAD_INLINE static V apply(V x, V s, const Params& p) {
    const auto six = exact(V(6), false);
    return select(LessThan::apply(x, s, p), select(exact(s, p.y_is_signed) < six, s, 6),
                  select(exact(x, p.x_is_signed) < six, x, 6));
  }
};

struct Step {
  template <class V>
  DYAD_INLINE static V apply(V x, V s, const Params& p) {
    return select(exact(x, p.x_is_signed) > exact(s, p.y_is_signed), V(1), 0);
  }
};

struct LeakyRELU {
  template <class V>
  DYAD_INLINE static V apply(V x, V s, const Params& p) {
    return select(exact(x, p.x_is_signed) < exact(V(0), false), s * x, x);
  }
};

struct LeakyRELUDerivative {
  template <class V>
  DYAD_INLINE static V apply(V x, V s, const Params& p) {
    return select(exact(x, p.x_is_signed) >= exact(V(0), false), V(1), s);
  }
};

// The lanes that do not need the exponential give it 0, so that a large one cannot send the rest down a slow
// path.
struct ELU {
  DYAD_INLINE static auto apply(auto x, auto s) { return select(x >= 0, x, s * expm1(min(0, x))); }
};

struct ELUDerivative {
  DYAD_INLINE static auto apply(auto x, auto s) { return select(x >= 0, 1, s * exp(min(0, x))); }
};

struct LstmClip {
  template <class V>
  DYAD_INLINE static V apply(V x, V s, const Params& p) {
    const auto value = widen(x, p.x_is_signed);
    const auto limit = widen(s, p.y_is_signed);
    return select(value > limit, s, select(value < widen(V(0)) - limit, negate(s), x));
  }
};

struct SXELogitsSmoother {
  template <class V>
  DYAD_INLINE static V apply(V x, V s) {
    return x * (V(1) - s) + s * 0.5;
  }
};

struct LogX {
  DYAD_INLINE static auto apply(auto x, auto s) { return log(x) / log(s); }
};

}  // namespace dyad::detail::ops
