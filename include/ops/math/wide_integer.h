// 128-bit integers, in which int64 and uint64 compare exactly and differences do not wrap.
#pragma once

#include <ops/lanes/vocabulary.h>

namespace dyad::detail {

template <class V>
struct WideInteger {
  Signed<V> high;
  Unsigned<V> low;

  DYAD_INLINE friend auto operator==(WideInteger a, WideInteger b) {
    return a.high == b.high && a.low == b.low;
  }
  DYAD_INLINE friend auto operator!=(WideInteger a, WideInteger b) { return !(a == b); }
  DYAD_INLINE friend auto operator<(WideInteger a, WideInteger b) {
    return a.high < b.high || (a.high == b.high && a.low < b.low);
  }
  DYAD_INLINE friend auto operator>(WideInteger a, WideInteger b) { return b < a; }
  DYAD_INLINE friend auto operator<=(WideInteger a, WideInteger b) { return !(b < a); }
  DYAD_INLINE friend auto operator>=(WideInteger a, WideInteger b) { return !(a < b); }

  DYAD_INLINE friend WideInteger operator-(WideInteger a, WideInteger b) {
    return {a.high - b.high - select(a.low < b.low, Signed<V>(1), 0), a.low - b.low};
  }
  DYAD_INLINE friend WideInteger abs(WideInteger a) {
    const WideInteger opposite = WideInteger{0, 0} - a;
    return {select(a.high < 0, opposite.high, a.high), select(a.high < 0, opposite.low, a.low)};
  }
};

// A form of v in which comparisons and differences are exact. A float is its own. `was_signed` says that
// unsigned lanes hold a signed value, which has wrapped into them.
template <class V>
DYAD_INLINE auto widen(V v, [[maybe_unused]] bool was_signed = false) {
  if constexpr (kIsFloat<V>) {
    return v;
  } else {
    return WideInteger<V>{select(bits_of(v) < 0, Signed<V>(kIsSigned<V> || was_signed ? -1 : 0), 0),
                          unsigned_bits_of(v)};
  }
}

// Infinity in widen's form: for integers, a value above all of them.
template <class V>
DYAD_INLINE auto widened_infinity() {
  if constexpr (kIsFloat<V>) {
    return V(kInfinity);
  } else {
    return WideInteger<V>{2, 0};
  }
}

}  // namespace dyad::detail
