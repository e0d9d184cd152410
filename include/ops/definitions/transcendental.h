// Powers, logarithms, angles and the incomplete gamma functions.
#pragma once

#include <ops/definitions/arithmetic.h>
#include <ops/math/atan2.h>
#include <ops/math/incomplete_gamma.h>
#include <ops/math/ldexp.h>
#include <ops/math/pow.h>
#include <ops/math/roots.h>
#include <ops/math/short_log.h>

namespace dyad::detail::ops {

struct Pow {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return pow(x, y);
    } else {
      return integer_pow(x, y);
    }
  }

  // Gives a function of y, for floats.
  template <class V>
  DYAD_INLINE static auto with_constant_x(V x) {
    return [x, method = PowerOfConstant<V>(x)](V y)
               __attribute__((always_inline)) { return pow(x, y, method); };
  }

  struct CheapPowers {
    DYAD_INLINE static bool try_with(auto y, auto use) { return try_cheap_power(y, use); }
  };

  struct Coarse {
    DYAD_INLINE static auto apply(auto x, auto y) { return coarse_pow(x, y); }

    struct CheapPowers {
      DYAD_INLINE static bool try_with(auto y, auto use) { return try_cheap_coarse_power(y, use); }
    };
  };
};

struct PowDerivative {
  DYAD_INLINE static auto apply(auto x, auto y) { return y * pow(x, y - 1); }
};

struct Ldexp {
  DYAD_INLINE static auto apply(auto x, auto y) { return ldexp(x, y); }

  struct IntegerY {
    DYAD_INLINE static auto apply(auto x, auto y) { return scale(x, y); }
  };
};

struct Atan2 {
  DYAD_INLINE static auto apply(auto x, auto y) { return atan2(y, x); }
};

struct Hypot {
  DYAD_INLINE static auto apply(auto x, auto y) { return hypot(x, y); }
};

struct LogAddExp {
  DYAD_INLINE static auto apply(auto x, auto y) { return logaddexp(x, y); }
};

struct Xlogy {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(x == 0, 0, x * log(y)); }
};

struct Xlog1py {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(x == 0, 0, x * log1p(y)); }
};

struct LogPoissonLoss {
  DYAD_INLINE static auto apply(auto x, auto y) { return fma(negate(x), y, exp(y)); }
};

struct LogPoissonLossFull {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    const V log_x = log(x);
    const V stirling = fma(x, log_x, negate(x)) + fma(log_x, 0.5, Coefficients<Element<V>>::kHalfLog2Pi);
    return LogPoissonLoss::apply(x, y) + stirling;
  }
};

template <bool kUpper>
struct IncompleteGamma {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    const auto tails = gamma::tails(cast<double>(x), cast<double>(y), gamma::kNegligible<Element<V>>);
    return cast<Element<V>>(kUpper ? tails.upper : tails.lower);
  }
};
struct IGamma : IncompleteGamma<false> {};
struct IGammac : IncompleteGamma<true> {};

}  // namespace dyad::detail::ops
