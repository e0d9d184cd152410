// Bitwise logic, shifts and rotations.
#pragma once

#include <ops/convert.h>

namespace dyad::detail::ops {

// Floats go to int64 and back.
template <class Definition>
struct OnIntegers {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return cast<Element<V>>(Definition::apply(saturate<int64_t>(x), saturate<int64_t>(y)));
    } else {
      return Definition::apply(x, y);
    }
  }
};

struct IntAnd {
  DYAD_INLINE static auto apply(auto x, auto y) { return x & y; }
};
struct LogicalAnd : OnIntegers<IntAnd> {};

struct IntOr {
  DYAD_INLINE static auto apply(auto x, auto y) { return x | y; }
};
struct LogicalOr : OnIntegers<IntOr> {};

struct IntXor {
  DYAD_INLINE static auto apply(auto x, auto y) { return x ^ y; }
};
struct LogicalXor : OnIntegers<IntXor> {};

struct LogicalNot {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return select(abs(x) >= 1 && abs(y) >= 1, V(0), 1);  // others become an int64 zero
    } else {
      return select(x == 0 || y == 0, V(1), 0);
    }
  }
};

struct ShiftLeft {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    return select(unsigned_bits_of(y) < kWidth<V>, x << (y & (kWidth<V> - 1)), 0);
  }
};

struct ShiftRight {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    const V shifted = x >> from_bits<V>(min(unsigned_bits_of(y), kWidth<V> - 1));
    return kIsSigned<V> ? shifted : select(y < kWidth<V>, shifted, 0);
  }
};

// The rotations compute in unsigned lanes.
struct CyclicShiftLeft {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    return x << (y & (kWidth<V> - 1)) | x >> (negate(y) & (kWidth<V> - 1));
  }
};

struct CyclicShiftRight {
  DYAD_INLINE static auto apply(auto x, auto y) { return CyclicShiftLeft::apply(x, negate(y)); }
};

}  // namespace dyad::detail::ops
