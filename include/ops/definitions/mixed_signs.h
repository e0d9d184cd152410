// The ops that need the values of a uint64 and a signed integer, which no one type holds. Both arrive wrapped
// into uint64, and the exact result is wrapped too.
#pragma once

#include <ops/definitions/bitwise.h>
#include <ops/definitions/comparison.h>
#include <ops/definitions/division.h>
#include <ops/definitions/transcendental.h>

namespace dyad::detail::ops {

// At most one of the two is negative.
template <class V>
struct MixedSigns {
  using Mask = decltype(std::declval<V>() == 0);

  V x, y;
  Mask x_is_negative, y_is_negative;

  DYAD_INLINE MixedSigns(V first, V second, const Params& p)
      : x(first),
        y(second),
        x_is_negative(is_negative(x, p.x_is_signed)),
        y_is_negative(is_negative(y, p.y_is_signed)) {}

  DYAD_INLINE V apply(Divide) const { return negated_if(one_is_negative(), quotient(x_size(), y_size())); }
  DYAD_INLINE V apply(TruncateDiv) const { return apply(Divide{}); }
  DYAD_INLINE V apply(SafeDivide) const { return apply(Divide{}); }
  DYAD_INLINE V apply(Xdivy) const { return apply(Divide{}); }
  DYAD_INLINE V apply(FloorDiv) const {
    const V q = apply(Divide{});
    return select(one_is_negative() && q * y != x && y != 0, q - 1, q);
  }

  DYAD_INLINE V apply(FMod) const { return negated_if(x_is_negative, truncated_mod(x_size(), y_size())); }
  DYAD_INLINE V apply(Mod) const { return apply(FMod{}); }
  DYAD_INLINE V apply(FloorMod) const {
    const V rest = apply(FMod{});
    return select(one_is_negative() && rest != 0, rest + y, rest);
  }
  DYAD_INLINE V apply(Remainder) const {
    return negated_if(x_is_negative, nearest_remainder(x_size(), y_size()));
  }

  // A negative base wraps to the right power. A negative exponent leaves only the base 1 whole.
  DYAD_INLINE V apply(Pow) const {
    return select(y_is_negative, select(x == 1, x, 0), integer_pow(x, select(y_is_negative, V(0), y)));
  }

  DYAD_INLINE V apply(MaxPairwise) const {
    return select(one_is_negative(), select(x_is_negative, y, x), max(x, y));
  }
  DYAD_INLINE V apply(MinPairwise) const {
    return select(one_is_negative(), select(x_is_negative, x, y), min(x, y));
  }
  DYAD_INLINE V apply(AMaxPairwise) const { return select(x_size() > y_size(), x, y); }
  DYAD_INLINE V apply(AMinPairwise) const { return select(x_size() < y_size(), x, y); }
  DYAD_INLINE V apply(LogicalNot) const { return LogicalNot::apply(x, y); }

 private:
  DYAD_INLINE static Mask is_negative(V v, bool is_signed) { return (v & V(uint64_t{is_signed} << 63)) != 0; }
  DYAD_INLINE static V negated_if(Mask mask, V v) { return select(mask, negate(v), v); }

  DYAD_INLINE Mask one_is_negative() const { return x_is_negative || y_is_negative; }
  DYAD_INLINE V x_size() const { return negated_if(x_is_negative, x); }
  DYAD_INLINE V y_size() const { return negated_if(y_is_negative, y); }
};

}  // namespace dyad::detail::ops
