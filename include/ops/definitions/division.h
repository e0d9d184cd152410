// Quotients, remainders and relative errors.
#pragma once

#include <ops/definitions/arithmetic.h>
#include <ops/math/remainder.h>

namespace dyad::detail::ops {

// Marks an op that uses an integer y only as a divisor, so a loop may pass a ConstantDivisor in its place.
struct Division {
  static constexpr int kCost = 5;
};

struct Divide : Division {
  template <class V>
  DYAD_INLINE static V apply(V x, auto y) {
    if constexpr (kIsFloat<V>) {
      return lone_quotient(x, y);
    } else {
      return quotient(x, y);
    }
  }
};
using ReverseDivide = Reversed<Divide>;
using IntDivide = Divide;
using IntReverseDivide = ReverseDivide;

struct TruncateDiv : Division {
  template <class V>
  DYAD_INLINE static V apply(V x, auto y) {
    if constexpr (kIsFloat<V>) {
      return trunc(lone_quotient(x, y));
    } else {
      return quotient(x, y);
    }
  }
};

struct FloorDiv : Division {
  DYAD_INLINE static auto apply(auto x, auto y) { return floored_quotient(x, y); }
};

struct SafeDivide {
  static constexpr int kCost = 5;
  DYAD_INLINE static auto apply(auto x, auto y) { return select(y == 0, 0, Divide::apply(x, y)); }
};
using DivideNoNan = SafeDivide;

struct Xdivy {
  static constexpr int kCost = 5;
  DYAD_INLINE static auto apply(auto x, auto y) { return select(x == 0, 0, Divide::apply(x, y)); }
};

struct FMod : Division {
  DYAD_INLINE static auto apply(auto x, auto y) { return truncated_mod(x, y); }
};
using TruncateMod = FMod;
using ReverseMod = Reversed<FMod>;

struct FloorMod : Division {
  DYAD_INLINE static auto apply(auto x, auto y) { return floored_mod(x, y); }
};

struct Mod : Division {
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
  static constexpr int kCost = 5;
  DYAD_INLINE static auto apply(auto x, auto y) { return nearest_remainder(x, y); }
};

struct RelativeError {
  static constexpr int kCost = 5;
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
