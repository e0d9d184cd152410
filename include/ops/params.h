// What an op knows besides x and y.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail {

struct Params {
  static constexpr int kValues = 3;

  uint64_t extra[kValues];  // the bits of each, in the compute type; 0 if not given
  const void* user;         // the pointer that a caller's own OpType receives
  uint8_t mode;             // which condition
  // These say what was signed before it wrapped into uint64, for the ops that need exact values.
  bool x_is_signed, y_is_signed, extra_is_signed;

  DYAD_INLINE bool has_signed_input() const { return x_is_signed || y_is_signed; }

  template <class V>
  DYAD_INLINE V get(int index) const {
    return ieee::bit_cast<Element<V>>(static_cast<Element<Unsigned<V>>>(extra[index]));
  }
};

}  // namespace dyad::detail
