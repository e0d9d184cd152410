// Quotients, remainders and relative errors.
#pragma once

#include <ops/definitions/arithmetic.h>
#include <ops/math/remainder.h>

namespace dyad::detail::ops {

struct Divide {
  template <class V>
  DYAD_INLINE static V apply(V x, auto y) {
    if constexpr (kIsFloat<V>) {
      return divide_standalone(x, y);
    } else {
      return quotient(x, y);
    }
  }

  struct Halves {
    DYAD_INLINE static auto apply(auto x, auto y) -> decltype(quotient_of_halves(x, y)) {
      return quotient_of_halves(x, y);
    }
  };
};

struct TruncateDiv {
  template <class V>
  DYAD_INLINE static V apply(V x, auto y) {
    if constexpr (kIsFloat<V>) {
      return trunc(divide_standalone(x, y));
    } else {
      return quotient(x, y);
    }
  }
};

struct FloorDiv {
  DYAD_INLINE static auto apply(auto x, auto y) { return floored_quotient(x, y); }
};

struct SafeDivide {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(y == 0, 0, Divide::apply(x, y)); }
};

struct Xdivy {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(x == 0, 0, Divide::apply(x, y)); }
};

struct FMod {
  DYAD_INLINE static auto apply(auto x, auto y) { return truncated_mod(x, y); }
};

struct FloorMod {
  DYAD_INLINE static auto apply(auto x, auto y) { return floored_mod(x, y); }
};

struct Mod {
  template <class V>
  DYAD_INLINE static V apply(V x, auto y) {
    if constexpr (kIsFloat<V>) {
      return floored_mod(x, y);
    } else {
      return truncated_mod(x, y);
    }
  }
};

struct Remainder {
  DYAD_INLINE static auto apply(auto x, auto y) { return nearest_remainder(x, y); }
};

struct RelativeError {
  DYAD_INLINE static auto apply(auto x, auto y) {
    return select(x == 0 && y == 0, 0, abs(x - y) / (abs(x) + abs(y)));
  }
};

struct BinaryRelativeError {
  template <class V>
  DYAD_INLINE static V apply(V x, V y, const Params& p) {
    return select(RelativeError::apply(x, y) > p.get<V>(0), V(1), 0);
  }
};

struct BinaryMinimumAbsoluteRelativeError {
  template <class V>
  DYAD_INLINE static V apply(V x, V y, const Params& p) {
    return select(abs(x - y) < p.get<V>(1), V(0), BinaryRelativeError::apply(x, y, p));
  }
};

}  // namespace dyad::detail::ops
