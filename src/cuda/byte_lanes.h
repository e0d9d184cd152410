// The integer part of the lane vocabulary for the four bytes of a word. A GPU has no 8-bit arithmetic, and
// would spend more on taking bytes out of a register and putting them back than on most ops.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail::gpu {

inline constexpr uint32_t kEachByte = 0x01010101;
inline constexpr uint32_t kTopBits = 0x80 * kEachByte;
inline constexpr uint32_t kLowBits = ~kTopBits;

// Each hexadecimal digit of `choice` picks a byte of b:a for the result. Adding 8 to it spreads that byte's
// top bit.
DYAD_INLINE uint32_t permute_bytes(uint32_t a, uint32_t b, uint32_t choice) {
  uint32_t word = 0;
#ifdef __CUDA_ARCH__
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(a), "r"(b), "r"(choice));
#else
  for (int i = 0; i < 4; ++i, choice >>= 4) {
    const uint32_t byte = ((choice & 4) != 0 ? b : a) >> 8 * (choice & 3) & 0xff;
    word |= ((choice & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
#endif
  return word;
}

// A lane holds if its top bit is set. Its other bits mean nothing.
struct ByteMask {
  uint32_t bits;

  // Gives 0xff in the lanes that hold, and 0 in the rest.
  DYAD_INLINE uint32_t filled() const { return permute_bytes(bits, 0, 0xba98); }

  DYAD_INLINE friend ByteMask operator&&(ByteMask a, ByteMask b) { return {a.bits & b.bits}; }
  DYAD_INLINE friend ByteMask operator||(ByteMask a, ByteMask b) { return {a.bits | b.bits}; }
  DYAD_INLINE friend ByteMask operator!=(ByteMask a, ByteMask b) { return {a.bits ^ b.bits}; }
  DYAD_INLINE friend ByteMask operator!(ByteMask a) { return {~a.bits}; }
  DYAD_INLINE friend bool any(ByteMask a) { return (a.bits & kTopBits) != 0; }
  DYAD_INLINE friend bool all(ByteMask a) { return !any(!a); }
};

// Joins the low bytes of function(0) to function(3).
template <class Function>
DYAD_INLINE uint32_t join_bytes(Function function) {
  return permute_bytes(permute_bytes(function(0), function(1), 0x40),
                       permute_bytes(function(2), function(3), 0x40), 0x5410);
}

// T is int8_t or uint8_t.
template <class T>
struct ByteLanes {
  using Element = T;
  template <class U>
  using With = ByteLanes<U>;
  static constexpr size_t kLanes = 4;

  uint32_t word;

  ByteLanes() = default;
  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
  DYAD_INLINE ByteLanes(U number)  // NOLINT: constants convert
      : word(static_cast<uint8_t>(static_cast<T>(number)) * kEachByte) {}

  DYAD_INLINE static ByteLanes of(uint32_t word) { return ieee::bit_cast<ByteLanes>(word); }
  DYAD_INLINE int lane(int i) const { return static_cast<T>(word >> 8 * i); }

  // The top bits are worked out apart, so that no carry or borrow leaves its lane.
  DYAD_INLINE friend ByteLanes operator+(ByteLanes a, ByteLanes b) {
    return of(((a.word & kLowBits) + (b.word & kLowBits)) ^ ((a.word ^ b.word) & kTopBits));
  }
  DYAD_INLINE friend ByteLanes operator-(ByteLanes a, ByteLanes b) {
    return of(low_difference(a, b) ^ ((a.word ^ ~b.word) & kTopBits));
  }
  DYAD_INLINE friend ByteLanes operator*(ByteLanes a, ByteLanes b) {
    return of(join_bytes([&](int i) { return (a.word >> 8 * i) * (b.word >> 8 * i); }));
  }

  DYAD_INLINE friend ByteLanes operator&(ByteLanes a, ByteLanes b) { return of(a.word & b.word); }
  DYAD_INLINE friend ByteLanes operator|(ByteLanes a, ByteLanes b) { return of(a.word | b.word); }
  DYAD_INLINE friend ByteLanes operator^(ByteLanes a, ByteLanes b) { return of(a.word ^ b.word); }
  DYAD_INLINE friend ByteLanes operator~(ByteLanes a) { return of(~a.word); }
  DYAD_INLINE friend ByteLanes operator<<(ByteLanes a, ByteLanes count) {
    return of(join_bytes([&](int i) { return a.word >> 8 * i << (count.word >> 8 * i & 31); }));
  }
  DYAD_INLINE friend ByteLanes operator>>(ByteLanes a, ByteLanes count) {
    return of(join_bytes([&](int i) { return a.lane(i) >> (count.word >> 8 * i & 31); }));
  }

  DYAD_INLINE friend ByteMask operator!=(ByteLanes a, ByteLanes b) {
    const uint32_t difference = a.word ^ b.word;
    return {((difference & kLowBits) + kLowBits) | difference};
  }
  // Unequal top bits decide, and otherwise the borrow from the low bits does.
  DYAD_INLINE friend ByteMask operator<(ByteLanes a, ByteLanes b) {
    const uint32_t unequal = a.word ^ b.word;
    return {(unequal & (std::is_signed_v<T> ? a.word : b.word)) | ~(unequal | low_difference(a, b))};
  }
  DYAD_INLINE friend ByteMask operator==(ByteLanes a, ByteLanes b) { return !(a != b); }
  DYAD_INLINE friend ByteMask operator>(ByteLanes a, ByteLanes b) { return b < a; }
  DYAD_INLINE friend ByteMask operator<=(ByteLanes a, ByteLanes b) { return !(b < a); }
  DYAD_INLINE friend ByteMask operator>=(ByteLanes a, ByteLanes b) { return !(a < b); }

  DYAD_INLINE friend ByteLanes select(ByteMask mask, ByteLanes a, ByteLanes b) {
    const uint32_t chosen = mask.filled();
    return of((a.word & chosen) | (b.word & ~chosen));
  }
  DYAD_INLINE friend ByteLanes min(ByteLanes a, ByteLanes b) { return select(a < b, a, b); }
  DYAD_INLINE friend ByteLanes max(ByteLanes a, ByteLanes b) { return select(a > b, a, b); }

  DYAD_INLINE friend ByteMask signs_differ(ByteLanes a, ByteLanes b) { return {a.word ^ b.word}; }

  DYAD_INLINE friend ByteLanes quotient(ByteLanes a, ByteLanes b) {
    const ByteLanes size =
        of(join_bytes([&](int i) { return Division(a.sizes(), b.sizes(), i).quotient(); }));
    return select(b == 0, 0, size.negated_if(signs_differ(a, b)));
  }
  DYAD_INLINE friend ByteLanes truncated_mod(ByteLanes a, ByteLanes b) {
    const ByteLanes size = of(join_bytes([&](int i) { return Division(a.sizes(), b.sizes(), i).rest(); }));
    return select(b == 0, 0, size.negated_if({a.word}));
  }

 private:
  // Divides one byte of a word by that of another, in floats. Adding 2^23 moves a whole number to a float's
  // low bits, which converts it faster than the instruction for that does.
  class Division {
   public:
    DYAD_INLINE Division(uint32_t a, uint32_t b, int lane)
        : raised_a_(raised(a, lane)), b_(raised(b, lane) - kRaise) {
      // A quotient is whole or short of whole by 1/255, so one that is a little too large truncates alike.
      constexpr float kLean = 1 + 0x1p-12F;
      const float a_and_more = ieee::fused(raised_a_, kLean, -kRaise * kLean);
#ifdef __CUDA_ARCH__
      float reciprocal;
      asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(b_));
      raised_quotient_ = __fmaf_rz(a_and_more, reciprocal, kRaise);
#else
      raised_quotient_ = ieee::toward_zero(a_and_more / b_) + kRaise;
#endif
    }

    // Each of these is in the low byte.
    DYAD_INLINE uint32_t quotient() const { return ieee::bit_cast<uint32_t>(raised_quotient_); }
    DYAD_INLINE uint32_t rest() const {
      return ieee::bit_cast<uint32_t>(ieee::fused(kRaise - raised_quotient_, b_, raised_a_));
    }

   private:
    static constexpr float kRaise = 0x1p23F;

    DYAD_INLINE static float raised(uint32_t word, int lane) {
      constexpr uint32_t kBitsOfRaise = 0x4b000000;
      return ieee::bit_cast<float>(permute_bytes(word, kBitsOfRaise, 0x7650 + lane));
    }

    float raised_a_, b_, raised_quotient_;
  };

  DYAD_INLINE static uint32_t low_difference(ByteLanes a, ByteLanes b) {
    return (a.word | kTopBits) - (b.word & kLowBits);
  }

  // The absolute values. Inverting a negative lane leaves its top bit clear, so adding 1 carries nowhere.
  DYAD_INLINE uint32_t sizes() const {
    const uint32_t negative = std::is_signed_v<T> ? ByteMask{word}.filled() : 0;
    return (word ^ negative) + (negative & kEachByte);
  }

  DYAD_INLINE ByteLanes negated_if(ByteMask mask) const {
    return std::is_signed_v<T> ? select(mask, ByteLanes(0) - *this, *this) : *this;
  }
};

template <int kCount, class T>
DYAD_INLINE ByteLanes<T> shift_left(ByteLanes<T> v) {
  return v << kCount;
}
template <int kCount, class T>
DYAD_INLINE ByteLanes<T> shift_right(ByteLanes<T> v) {
  return v >> kCount;
}

template <class U, class T>
DYAD_INLINE ByteLanes<U> reinterpret(ByteLanes<T> v) {
  static_assert(sizeof(U) == 1);
  return ByteLanes<U>::of(v.word);
}
template <class U, class T>
DYAD_INLINE ByteLanes<U> cast(ByteLanes<T> v) {
  return gpu::reinterpret<U>(v);
}

}  // namespace dyad::detail::gpu
