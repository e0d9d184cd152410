// What an op knows besides x and y.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail {

struct Params {
  static constexpr int kValues = 3;

  uint64_t extra[kValues];  // the bits of each, in the compute type; 0 if not given
  const void* user;         // the pointer that a caller's own OpType receives
  uint8_t mode;             // which condition
  // Whether these were signed before they wrapped into uint64, for exact comparisons.
  bool x_is_signed, y_is_signed, extra_is_signed;

  template <class V>
  DYAD_INLINE V get(int index) const {
    return ieee::bit_cast<Element<V>>(static_cast<Element<Unsigned<V>>>(extra[index]));
  }
};

}  // namespace dyad::detail
