// The lane vocabulary on Highway vectors, for the instruction set that this file is compiled for.
//
// A Vector may span several registers. That keeps the lane count fixed while the lane type changes, and
// interleaves independent dependency chains.
#pragma once

#include <hwy/highway.h>
#include <ops/lanes/vocabulary.h>

namespace dyad::detail::cpu::DYAD_TARGET {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kRegisterBytes = hn::MaxLanes(hn::ScalableTag<uint8_t>());

template <class T, size_t N>
using RegisterTag = hn::FixedTag<T, (N * sizeof(T) < kRegisterBytes ? N : kRegisterBytes / sizeof(T))>;

template <size_t kBytes>
inline constexpr size_t kRegistersFor = (kBytes + kRegisterBytes - 1) / kRegisterBytes;

// Returns a Result whose register i is `expression`.
#define DYAD_PER_REGISTER(Result, ...)              \
  Result result;                                    \
  DYAD_UNROLL                                       \
  for (size_t i = 0; i < Result::kRegisters; ++i) { \
    result.reg[i] = (__VA_ARGS__);                  \
  }                                                 \
  return result

// Serves every lane type of one size.
template <size_t kLaneBytes, size_t N>
struct Mask {
  static constexpr RegisterTag<SignedOfSize<kLaneBytes>, N> kTag{};
  static constexpr size_t kRegisters = kRegistersFor<N * kLaneBytes>;

  hn::Mask<std::remove_const_t<decltype(kTag)>> reg[kRegisters];

  DYAD_INLINE friend Mask operator&&(Mask a, Mask b) { DYAD_PER_REGISTER(Mask, hn::And(a.reg[i], b.reg[i])); }
  DYAD_INLINE friend Mask operator||(Mask a, Mask b) { DYAD_PER_REGISTER(Mask, hn::Or(a.reg[i], b.reg[i])); }
  DYAD_INLINE friend Mask operator!=(Mask a, Mask b) { DYAD_PER_REGISTER(Mask, hn::Xor(a.reg[i], b.reg[i])); }
  DYAD_INLINE friend Mask operator!(Mask a) { DYAD_PER_REGISTER(Mask, hn::Not(a.reg[i])); }

  DYAD_INLINE friend bool any(Mask a) {
    DYAD_UNROLL
    for (size_t i = 1; i < kRegisters; ++i) a.reg[0] = hn::Or(a.reg[0], a.reg[i]);
    return !hn::AllFalse(kTag, a.reg[0]);
  }
  DYAD_INLINE friend bool all(Mask a) {
    DYAD_UNROLL
    for (size_t i = 1; i < kRegisters; ++i) a.reg[0] = hn::And(a.reg[0], a.reg[i]);
    return hn::AllTrue(kTag, a.reg[0]);
  }
};

template <class T, size_t N>
struct Vector {
  using Element = T;
  template <class U>
  using With = Vector<U, N>;
  using Tag = RegisterTag<T, N>;
  using M = Mask<sizeof(T), N>;
  static constexpr Tag kTag{};
  static constexpr size_t kLanes = N;
  static constexpr size_t kRegisters = kRegistersFor<N * sizeof(T)>;
  static constexpr size_t kLanesPerRegister = N / kRegisters;

  hn::Vec<Tag> reg[kRegisters];

  Vector() = default;
  // Written out so that a rare call spills its arguments only when it is made.
  DYAD_INLINE Vector(const Vector& other) {
    DYAD_UNROLL
    for (size_t i = 0; i < kRegisters; ++i) reg[i] = other.reg[i];
  }
  Vector& operator=(const Vector&) = default;
  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
  DYAD_INLINE Vector(U number) {  // NOLINT: constants convert
    DYAD_UNROLL
    for (size_t i = 0; i < kRegisters; ++i) reg[i] = hn::Set(kTag, static_cast<T>(number));
  }

  DYAD_INLINE static Vector load(const void* from) {
    DYAD_PER_REGISTER(Vector, hn::LoadU(kTag, static_cast<const T*>(from) + i * kLanesPerRegister));
  }
  DYAD_INLINE void store(void* to) const {
    DYAD_UNROLL
    for (size_t i = 0; i < kRegisters; ++i)
      hn::StoreU(reg[i], kTag, static_cast<T*>(to) + i * kLanesPerRegister);
  }
  // Stores past the caches, to an address aligned to a register.
  DYAD_INLINE void stream(void* to) const {
    if constexpr (N * sizeof(T) < 16) {
      store(to);
    } else {
      DYAD_UNROLL
      for (size_t i = 0; i < kRegisters; ++i)
        hn::Stream(reg[i], kTag, static_cast<T*>(to) + i * kLanesPerRegister);
    }
  }

#define DYAD_BINARY(name, function)                              \
  DYAD_INLINE friend Vector name(Vector a, Vector b) {           \
    DYAD_PER_REGISTER(Vector, hn::function(a.reg[i], b.reg[i])); \
  }
  DYAD_BINARY(operator+, Add)
  DYAD_BINARY(operator-, Sub)
  DYAD_BINARY(operator/, Div)
  DYAD_BINARY(operator&, And)
  DYAD_BINARY(operator|, Or)
  DYAD_BINARY(operator^, Xor)
#if HWY_ARCH_X86
  DYAD_BINARY(min, Min)
  DYAD_BINARY(max, Max)
#else
  // Only x86's own instructions give their second argument on a tie or a NaN.
  DYAD_INLINE friend Vector min(Vector a, Vector b) { return select(a < b, a, b); }
  DYAD_INLINE friend Vector max(Vector a, Vector b) { return select(a > b, a, b); }
#endif
#undef DYAD_BINARY

#define DYAD_UNARY(name, function) \
  DYAD_INLINE friend Vector name(Vector a) { DYAD_PER_REGISTER(Vector, hn::function(a.reg[i])); }
  DYAD_UNARY(operator~, Not)
  DYAD_UNARY(sqrt, Sqrt)
  DYAD_UNARY(abs, Abs)
  DYAD_UNARY(trunc, Trunc)
  DYAD_UNARY(floor, Floor)
#undef DYAD_UNARY

  DYAD_INLINE friend Vector fma(Vector a, Vector b, Vector c) {
    DYAD_PER_REGISTER(Vector, hn::MulAdd(a.reg[i], b.reg[i], c.reg[i]));
  }

  // x86 has no 8-bit multiply, so the even and odd bytes go through 16-bit lanes.
  DYAD_INLINE friend Vector operator*(Vector a, Vector b) {
    if constexpr (sizeof(T) == 1) {
      using Pairs = Vector<uint16_t, N / 2>;
      const auto p = a.template as<Pairs>();
      const auto q = b.template as<Pairs>();
      return ((p * q & 0xff) | (p & 0xff00) * shift_right<8>(q)).template as<Vector>();
    } else {
      DYAD_PER_REGISTER(Vector, hn::Mul(a.reg[i], b.reg[i]));
    }
  }

  // Nor has it 8-bit shifts by lane, so they go bit by bit of the count.
  DYAD_INLINE friend Vector operator<<(Vector a, Vector count) {
    if constexpr (sizeof(T) == 1) {
      a = select((count & 4) == 0, a, shift_left<4>(a));
      a = select((count & 2) == 0, a, shift_left<2>(a));
      return select((count & 1) == 0, a, a + a);
    } else {
      DYAD_PER_REGISTER(Vector, hn::Shl(a.reg[i], count.reg[i]));
    }
  }
  DYAD_INLINE friend Vector operator>>(Vector a, Vector count) {
    if constexpr (sizeof(T) == 1) {
      a = select((count & 4) == 0, a, shift_right<4>(a));
      a = select((count & 2) == 0, a, shift_right<2>(a));
      return select((count & 1) == 0, a, shift_right<1>(a));
    } else {
      DYAD_PER_REGISTER(Vector, hn::Shr(a.reg[i], count.reg[i]));
    }
  }

  DYAD_INLINE friend M operator==(Vector a, Vector b) {
    DYAD_PER_REGISTER(M, hn::RebindMask(M::kTag, hn::Eq(a.reg[i], b.reg[i])));
  }
  DYAD_INLINE friend M operator!=(Vector a, Vector b) { return !(a == b); }  // Highway's is false for NaN
  DYAD_INLINE friend M operator<(Vector a, Vector b) {
    DYAD_PER_REGISTER(M, hn::RebindMask(M::kTag, hn::Lt(a.reg[i], b.reg[i])));
  }
  DYAD_INLINE friend M operator<=(Vector a, Vector b) {
    if constexpr (std::is_floating_point_v<T>) {
      DYAD_PER_REGISTER(M, hn::RebindMask(M::kTag, hn::Le(a.reg[i], b.reg[i])));
    } else {
      return !(b < a);
    }
  }
  DYAD_INLINE friend M operator>(Vector a, Vector b) { return b < a; }
  DYAD_INLINE friend M operator>=(Vector a, Vector b) { return b <= a; }

  DYAD_INLINE friend Vector select(M mask, Vector a, Vector b) {
    DYAD_PER_REGISTER(Vector, hn::IfThenElse(hn::RebindMask(kTag, mask.reg[i]), a.reg[i], b.reg[i]));
  }

  // The same bytes as another Vector type.
  template <class Other>
  DYAD_INLINE Other as() const {
    DYAD_PER_REGISTER(Other, hn::BitCast(Other::kTag, reg[i]));
  }
};

template <int kCount, class T, size_t N>
DYAD_INLINE Vector<T, N> shift_left(Vector<T, N> v) {
  DYAD_PER_REGISTER(decltype(v), hn::ShiftLeft<kCount>(v.reg[i]));
}
template <int kCount, class T, size_t N>
DYAD_INLINE Vector<T, N> shift_right(Vector<T, N> v) {
  DYAD_PER_REGISTER(decltype(v), hn::ShiftRight<kCount>(v.reg[i]));
}

template <class U, class T, size_t N>
DYAD_INLINE Vector<U, N> reinterpret(Vector<T, N> v) {
  return v.template as<Vector<U, N>>();
}

template <class Function, class T, size_t N>
DYAD_INLINE Vector<T, N> each_lane(Function function, Vector<T, N> a, Vector<T, N> b) {
  T first[N];
  T second[N];
  a.store(first);
  b.store(second);
  for (size_t i = 0; i < N; ++i) first[i] = function(first[i], second[i]);
  return Vector<T, N>::load(first);
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
