// The two 16-bit float types. They store bits and convert implicitly, so arithmetic on them runs in float.
#pragma once

#include <ops/convert.h>

// This has a namespace of its own, so that a caller's pow(x, y) on these types does not find the engine's.
namespace dyad::detail::short_float {

template <DType kType>
struct ShortFloat {
  uint16_t bits;

  ShortFloat() = default;
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>>
  DYAD_INLINE ShortFloat(T number)  // NOLINT: converts like a built-in number
      : bits(convert<kType, DType::Float64>(Scalar<double>(static_cast<double>(number))).value) {}

  DYAD_INLINE operator float() const {  // NOLINT: converts like a built-in number
    return convert<DType::Float32, kType>(Scalar<uint16_t>(bits)).value;
  }
};

}  // namespace dyad::detail::short_float

namespace dyad::inline DYAD_ABI {

struct float16 : detail::short_float::ShortFloat<DType::Float16> {
  using ShortFloat::ShortFloat;
};

struct bfloat16 : detail::short_float::ShortFloat<DType::BFloat16> {
  using ShortFloat::ShortFloat;
};

}  // namespace dyad::inline DYAD_ABI
