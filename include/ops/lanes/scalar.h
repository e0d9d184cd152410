// The lane vocabulary for one lane: the GPU, the CPU baseline and simdOps::X::op.
#pragma once

#include <ops/lanes/scalar_arithmetic.h>
#include <ops/lanes/vocabulary.h>
#include <ops/math/long_quotient.h>

namespace dyad::detail {

template <class T>
struct Scalar {
  using Element = T;
  template <class U>
  using With = Scalar<U>;
  static constexpr size_t kLanes = 1;

  T value;

  Scalar() = default;
  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
  DYAD_INLINE constexpr Scalar(U number) : value(static_cast<T>(number)) {}  // NOLINT: constants convert

  DYAD_INLINE static Scalar load(const void* from) {
    T loaded;
    __builtin_memcpy(&loaded, from, sizeof loaded);
    return loaded;
  }
  DYAD_INLINE void store(void* to) const { __builtin_memcpy(to, &value, sizeof value); }

  DYAD_INLINE friend Scalar operator+(Scalar a, Scalar b) { return a.wrapping() + b.wrapping(); }
  DYAD_INLINE friend Scalar operator-(Scalar a, Scalar b) { return a.wrapping() - b.wrapping(); }
  DYAD_INLINE friend Scalar operator*(Scalar a, Scalar b) {
    if constexpr (std::is_floating_point_v<T>) {
      return ieee::multiply(a.value, b.value);
    } else {
      return a.wrapping() * b.wrapping();
    }
  }
  DYAD_INLINE friend Scalar operator/(Scalar a, Scalar b) { return ieee::divide(a.value, b.value); }

  DYAD_INLINE friend Scalar operator&(Scalar a, Scalar b) { return a.value & b.value; }
  DYAD_INLINE friend Scalar operator|(Scalar a, Scalar b) { return a.value | b.value; }
  DYAD_INLINE friend Scalar operator^(Scalar a, Scalar b) { return a.value ^ b.value; }
  DYAD_INLINE friend Scalar operator~(Scalar a) { return ~a.value; }
  DYAD_INLINE friend Scalar operator<<(Scalar a, Scalar count) { return a.wrapping() << count.value; }
  DYAD_INLINE friend Scalar operator>>(Scalar a, Scalar count) { return a.value >> count.value; }

  DYAD_INLINE friend bool operator==(Scalar a, Scalar b) { return a.value == b.value; }
  DYAD_INLINE friend bool operator!=(Scalar a, Scalar b) { return a.value != b.value; }
  DYAD_INLINE friend bool operator<(Scalar a, Scalar b) { return a.value < b.value; }
  DYAD_INLINE friend bool operator<=(Scalar a, Scalar b) { return a.value <= b.value; }
  DYAD_INLINE friend bool operator>(Scalar a, Scalar b) { return a.value > b.value; }
  DYAD_INLINE friend bool operator>=(Scalar a, Scalar b) { return a.value >= b.value; }

  DYAD_INLINE friend Scalar select(bool mask, Scalar a, Scalar b) { return mask ? a.value : b.value; }
  DYAD_INLINE friend Scalar min(Scalar a, Scalar b) { return a.value < b.value ? a.value : b.value; }
  DYAD_INLINE friend Scalar max(Scalar a, Scalar b) { return a.value > b.value ? a.value : b.value; }

  DYAD_INLINE friend Scalar fma(Scalar a, Scalar b, Scalar c) {
    return ieee::fused(a.value, b.value, c.value);
  }
  DYAD_INLINE friend Scalar sqrt(Scalar a) { return ieee::root(a.value); }
  DYAD_INLINE friend Scalar abs(Scalar a) { return ieee::absolute(a.value); }
  DYAD_INLINE friend Scalar trunc(Scalar a) { return ieee::toward_zero(a.value); }
  DYAD_INLINE friend Scalar floor(Scalar a) { return ieee::downward(a.value); }

  DYAD_INLINE friend Scalar quotient(Scalar a, Scalar b) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) <= 2) return b == 0 ? 0 : ieee::short_quotient(a.value, b.value);
#if __CUDA_ARCH__ == 900  // its doubles are fast, unlike a consumer card's
    if constexpr (sizeof(T) == 8) return b == 0 ? b : long_quotient(a, b);
#endif
#endif
    if (b == 0 || (std::is_signed_v<T> && b == -1)) return a * b;
    return a.value / b.value;
  }

 private:
  // An integer as an unsigned type that C++ does not promote to int, where overflow is undefined.
  DYAD_INLINE auto wrapping() const {
    if constexpr (std::is_floating_point_v<T>) {
      return value;
    } else {
      return static_cast<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(value);
    }
  }
};

DYAD_INLINE bool any(bool mask) { return mask; }
DYAD_INLINE bool all(bool mask) { return mask; }

#ifdef __CUDA_ARCH__
// One Newton step rounds correctly. A division would branch on extreme values, which keeps lanes apart.
DYAD_INLINE Scalar<float> inverse_of_ordinary(Scalar<float> v) {
  const float rough = ieee::rough_inverse(v.value);
  return ieee::fused(rough, ieee::fused(-v.value, rough, 1.0F), rough);
}
#endif

template <int kCount, class T>
DYAD_INLINE Scalar<T> shift_left(Scalar<T> v) {
  return v << kCount;
}
template <int kCount, class T>
DYAD_INLINE Scalar<T> shift_right(Scalar<T> v) {
  return v >> kCount;
}

template <class U, class T>
DYAD_INLINE Scalar<U> reinterpret(Scalar<T> v) {
  return ieee::bit_cast<U>(v.value);
}
template <class U, class T>
DYAD_INLINE Scalar<U> cast(Scalar<T> v) {
  return v.value;
}

// table[index mod 32]
template <class T, class Index>
DYAD_INLINE Scalar<T> lookup(const T (&table)[32], Scalar<Index> index) {
  return table[index.value & 31];
}

template <class Function, class T>
DYAD_INLINE Scalar<T> each_lane(Function function, Scalar<T> a, Scalar<T> b) {
  return function(a.value, b.value);
}

DYAD_INLINE Scalar<float> from_half(Scalar<uint16_t> v) { return ieee::half_to_float(v.value); }
DYAD_INLINE Scalar<uint16_t> to_half(Scalar<float> v) { return ieee::float_to_half(v.value); }

}  // namespace dyad::detail
