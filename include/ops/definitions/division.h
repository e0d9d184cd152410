// Quotients, remainders and relative errors.
#pragma once

#include <ops/definitions/arithmetic.h>
#include <ops/math/remainder.h>

namespace dyad::detail::ops {

// Integer vectors divide through y's reciprocal, which a constant y lets the loop compute once.
struct ByReciprocal {
  static constexpr int kCost = 5;
};

struct Divide : ByReciprocal {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return x / y;
    } else {
      return quotient(x, y);
    }
  }
};
using ReverseDivide = Reversed<Divide>;
using IntDivide = Divide;
using IntReverseDivide = ReverseDivide;

struct TruncateDiv : ByReciprocal {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return trunc(x / y);
    } else {
      return quotient(x, y);
    }
  }
};

struct FloorDiv : ByReciprocal {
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

struct FMod : ByReciprocal {
  DYAD_INLINE static auto apply(auto x, auto y) { return truncated_mod(x, y); }
};
using TruncateMod = FMod;
using ReverseMod = Reversed<FMod>;

struct FloorMod : ByReciprocal {
  DYAD_INLINE static auto apply(auto x, auto y) { return floored_mod(x, y); }
};

struct Mod : ByReciprocal {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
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
