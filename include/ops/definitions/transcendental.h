// Powers, logarithms, angles and the incomplete gamma functions.
#pragma once

#include <ops/definitions/arithmetic.h>
#include <ops/math/atan2.h>
#include <ops/math/incomplete_gamma.h>
#include <ops/math/ldexp.h>
#include <ops/math/pow.h>

namespace dyad::detail::ops {

// Bound by the latency of one long dependency chain, so loops give it more lanes at a time.
struct LongChain {
  static constexpr int kCost = 10;
};

struct Pow : LongChain {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return pow(x, y);
    } else {
      return integer_pow(x, y);
    }
  }

  // Replaces the op when float32 computes a 16-bit result.
  struct Coarse {
    DYAD_INLINE static auto apply(auto x, auto y) { return coarse_pow(x, y); }
  };
};
using ReversePow = Reversed<Pow>;
using IntPow = Pow;

struct PowDerivative : LongChain {
  DYAD_INLINE static auto apply(auto x, auto y) { return y * pow(x, y - 1); }
};

struct Ldexp {
  DYAD_INLINE static auto apply(auto x, auto y) { return ldexp(x, y); }

  // Replaces the op when y was an integer.
  struct WholeY {
    DYAD_INLINE static auto apply(auto x, auto y) { return scale(x, y); }
  };
};

struct Atan2 {
  static constexpr int kCost = 8;
  DYAD_INLINE static auto apply(auto x, auto y) { return atan2(y, x); }
};

struct Xlogy {
  static constexpr int kCost = 8;
  DYAD_INLINE static auto apply(auto x, auto y) { return select(x == 0, 0, x * log(y)); }
};

struct Xlog1py {
  static constexpr int kCost = 8;
  DYAD_INLINE static auto apply(auto x, auto y) { return select(x == 0, 0, x * log1p(y)); }
};

struct LogPoissonLoss {
  static constexpr int kCost = 8;
  DYAD_INLINE static auto apply(auto x, auto y) { return fma(negate(x), y, exp(y)); }
};

struct LogPoissonLossFull {
  static constexpr int kCost = 14;
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    const V log_x = log(x);
    const V stirling = fma(x, log_x, negate(x)) + fma(log_x, 0.5, Coefficients<Element<V>>::kHalfLog2Pi);
    return LogPoissonLoss::apply(x, y) + stirling;
  }
};

// Its iteration count varies by lane, so it runs one lane at a time.
template <bool kUpper>
struct IncompleteGamma {
  static constexpr int kCost = 2000;
  template <class T>
  DYAD_INLINE T operator()(T a, T x) const {
    const gamma::Tails tails = gamma::tails(a, x);
    return static_cast<T>((kUpper ? tails.upper : tails.lower).value);
  }
  DYAD_INLINE static auto apply(auto x, auto y) { return each_lane(IncompleteGamma{}, x, y); }
};
using IGamma = IncompleteGamma<false>;
using IGammac = IncompleteGamma<true>;

}  // namespace dyad::detail::ops
