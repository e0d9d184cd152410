// The sum, difference and remainders of two integers, for a float z. A double has 53 bits, so converting a
// 64-bit integer first would lose the digits that these results consist of, as with two timestamps. This
// kernel computes the exact result, and then rounds it.
#pragma once

#include <ops/catalogue.h>
#include <ops/params.h>

namespace dyad::detail::ops {

// It computes in float64. A 64-bit integer arrives as its bits, and a narrower one as its value.
// Params::extra says which operands are bits, and Params::mode has the id of the op.
struct OnLongIntegers {
  template <class V>
  DYAD_INLINE static V apply(V x, V y, const Params& p) {
    using Size = Unsigned<V>;
    const auto op = static_cast<OpId>(p.mode);
    const Integer<V> a(x, p.extra[0] != 0, p.x_is_signed);
    const Integer<V> b(y, p.extra[1] != 0, p.y_is_signed);
    if (op == OpId::Add) return sum<V>(a.size, a.sign, b.size, b.sign);
    if (op == OpId::Subtract) return sum<V>(a.size, a.sign, b.size, b.sign ^ kSignBit);

    const Size times = quotient(a.size, b.size);
    const Size rest = a.size - times * b.size;
    const Size shortfall = b.size - rest;
    V result = with_sign<V>(rest, a.sign);
    if (op == OpId::Remainder) {
      const auto rounds_up = rest > shortfall || (rest == shortfall && (times & 1) != 0);
      result = select(rounds_up, with_sign<V>(shortfall, a.sign ^ kSignBit), result);
    } else if (op != OpId::FMod) {
      result = with_sign<V>(select(rest != 0 && a.sign != b.sign, shortfall, rest), b.sign);
    }
    return select(b.size == 0, V(kNaN), result);
  }

 private:
  static constexpr uint64_t kSignBit = uint64_t{1} << 63;

  template <class V>
  struct Integer {
    Unsigned<V> size, sign;  // The sign is 0 or kSignBit.

    DYAD_INLINE Integer(V operand, bool is_bits, bool is_signed) {
      const Unsigned<V> bits = is_bits ? unsigned_bits_of(operand) : unsigned_bits_of(cast<int64_t>(operand));
      sign = bits & (is_signed ? kSignBit : 0);
      size = select(sign != 0, negate(bits), bits);
    }
  };

  template <class V>
  DYAD_INLINE static V with_sign(Unsigned<V> size, Unsigned<V> sign) {
    return from_bits<V>(unsigned_bits_of(cast<double>(size)) | sign);
  }

  template <class V, class Size>
  DYAD_INLINE static V sum(Size a, Size a_sign, Size b, Size b_sign) {
    const Size total = a + b;
    // Halving makes room for a carry. The bit that drops out still decides how the rest is rounded.
    const Size half = shift_right<1>(total) | (total & 1) | kSignBit;
    const auto carries = total < a;
    const V together = with_sign<V>(select(carries, half, total), a_sign) * select(carries, V(2), 1);
    const V apart = with_sign<V>(select(a > b, a - b, b - a), select(a > b, a_sign, b_sign));
    return select(a_sign == b_sign, together, select(a == b, V(0), apart));
  }
};

}  // namespace dyad::detail::ops
