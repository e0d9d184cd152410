// Integer division by a constant of at least 2, as a multiplication (Granlund and Montgomery, 1994). These
// overloads give the general forms' results.
#pragma once

#include "cpu/kernels/vector.h"

namespace dyad::detail::cpu::DYAD_TARGET {

// The upper half of each product of unsigned lanes. b is the same in every lane.
template <class T, size_t N>
DYAD_INLINE Vector<T, N> multiply_high(Vector<T, N> a, Vector<T, N> b) {
  using V = Vector<T, N>;
  using Wide = Vector<uint64_t, N * sizeof(T) / 8>;
  const auto low_product = [](auto p, auto q) __attribute__((always_inline)) {
    using Words = Vector<uint32_t, 2 * Wide::kLanes>;
    DYAD_PER_REGISTER(Wide, hn::MulEven(p.template as<Words>().reg[i], q.template as<Words>().reg[i]));
  };
  if constexpr (sizeof(T) == 1) {
    using Pairs = Vector<uint16_t, N / 2>;
    const auto p = a.template as<Pairs>();
    const auto factor = b.template as<Pairs>() & 0xff;
    return (shift_right<8>((p & 0xff) * factor) | (shift_right<8>(p) * factor & 0xff00)).template as<V>();
  } else if constexpr (sizeof(T) == 2) {
    DYAD_PER_REGISTER(V, hn::MulHigh(a.reg[i], b.reg[i]));
  } else if constexpr (sizeof(T) == 4) {
    const Wide odd = low_product(shift_right<32>(a.template as<Wide>()), b);
    return (shift_right<32>(low_product(a, b)) | (odd & 0xffffffff00000000U)).template as<V>();
  } else {
    const V a_high = shift_right<32>(a);
    const V b_high = shift_right<32>(b);
    const V first = low_product(a_high, b) + shift_right<32>(low_product(a, b));
    const V second = low_product(a, b_high) + (first & 0xffffffffU);
    return low_product(a_high, b_high) + shift_right<32>(first) + shift_right<32>(second);
  }
}

template <class V>
class ConstantDivisor {
  using U = Unsigned<V>;
  __extension__ using UInt128 = unsigned __int128;

 public:
  DYAD_INLINE explicit ConstantDivisor(Element<V> y)
      : value_(y), shift_(63 - __builtin_clzll(static_cast<uint64_t>(y) - 1)) {
    // A signed magnitude has a bit to spare. An unsigned one needs a multiplier one bit longer than a lane,
    // whose top bit divide() adds back.
    const auto divisor = static_cast<uint64_t>(y);
    const UInt128 numerator = kIsSigned<V> ? UInt128{1} << shift_ : (UInt128{2} << shift_) - divisor;
    multiplier_ = static_cast<uint64_t>((numerator << kWidth<V>) / divisor + 1);
  }

  DYAD_INLINE friend V quotient(V x, const ConstantDivisor& y) {
    const V sign = sign_of(x);
    return (y.divide((x ^ sign) - sign) ^ sign) - sign;
  }
  DYAD_INLINE friend V floored_quotient(V x, const ConstantDivisor& y) {
    return y.divide(x ^ sign_of(x)) ^ sign_of(x);
  }
  DYAD_INLINE friend V truncated_mod(V x, const ConstantDivisor& y) { return x - quotient(x, y) * y.value_; }
  DYAD_INLINE friend V floored_mod(V x, const ConstantDivisor& y) {
    return x - floored_quotient(x, y) * y.value_;
  }

 private:
  // All ones where x is negative.
  DYAD_INLINE static V sign_of(V x) { return kIsSigned<V> ? shift_right<kWidth<V> - 1>(x) : V(0); }

  [[nodiscard]] DYAD_INLINE V divide(V magnitude) const {
    const U a = unsigned_bits_of(magnitude);
    U q = multiply_high(a, multiplier_);
    if constexpr (!kIsSigned<V>) q = q + shift_right<1>(a - q);
    return from_bits<V>(shift_all(q));
  }

  [[nodiscard]] DYAD_INLINE U shift_all(U q) const {
    if constexpr (kWidth<V> >= 32) return q >> U(shift_);  // cheaper than x86's shift by a shared count
    DYAD_PER_REGISTER(U, hn::ShiftRightSame(q.reg[i], shift_));
  }

  V value_;
  U multiplier_;
  int shift_;
};

}  // namespace dyad::detail::cpu::DYAD_TARGET
