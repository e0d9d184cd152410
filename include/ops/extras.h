// Converts a call's extra parameters into the Params that an op reads.
#pragma once

#include <ops/catalogue.h>
#include <ops/convert.h>
#include <ops/definitions/comparison.h>

namespace dyad::detail {

inline constexpr int kMaxExtras = Params::kValues + 1;  // The last may be a mode.

// Converts an element of any type to `to`, a 32- or 64-bit compute type, and gives the bits.
template <DType kFrom>
DYAD_INLINE uint64_t converted_bits(const void* element, DType to) {
  const auto value = Scalar<Raw<kFrom>>::load(element);
  switch (to) {
    case DType::Float32: {
      const auto real =
          convert<DType::Float32, kFrom>(value);  // bfloat16 kernels need a NaN's low bits clear
      return unsigned_bits_of(select(is_nan(real), kNaN, real)).value;
    }
    case DType::Float64: return unsigned_bits_of(convert<DType::Float64, kFrom>(value)).value;
    case DType::Int64: return unsigned_bits_of(convert<DType::Int64, kFrom>(value)).value;
    default: return convert<DType::UInt64, kFrom>(value).value;
  }
}

// `read(index, type)` gives the bits of an extra converted to that type. It returns false for an unknown
// mode.
template <class Read>
DYAD_INLINE bool make_params(const Op& op, Types types, DType given, int count, Read read, Params& params) {
  const DType compute = compute_type(op.rule, types, count > 0);
  const DType type = extra_type(op.family, types, given, compute);
  params = {};
  params.x_is_signed = is_signed_integer(op.kernel.reversed ? types.y : types.x);
  params.y_is_signed = is_signed_integer(op.kernel.reversed ? types.x : types.y);
  params.extra_is_signed = type == DType::Int64;
  if (runs_on_long_integers(op, types)) {
    params.extra[0] = size_of(op.kernel.reversed ? types.y : types.x) == 8 ? 1 : 0;
    params.extra[1] = size_of(op.kernel.reversed ? types.x : types.y) == 8 ? 1 : 0;
    params.mode = static_cast<uint8_t>(op.kernel.owner);
  }
  if (count == 0) return true;
  DYAD_ASSERT(count - op.extras.has_mode <= Params::kValues);

  for (int i = 0; i < count - (op.extras.has_mode ? 1 : 0); ++i) params.extra[i] = read(i, type);
  if (op.extras.has_mode) {
    const uint64_t bits = read(count - 1, DType::Float64);
    const Scalar<double> mode = ieee::bit_cast<double>(bits);
    if (!(mode >= 0 && mode < ops::kConditionCount && trunc(mode) == mode)) return false;
    params.mode = static_cast<uint8_t>(mode.value);
  }
  return true;
}

}  // namespace dyad::detail
