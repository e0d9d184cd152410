// The path from a short dense array straight to a reduction's kernel. It gives the bits of the usual path.
#pragma once

#include <dyad/reduction.h>

#include "cpu/fused/tally.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {

// Reduces all of x, if that is quick and needs no conversion. Otherwise it does nothing, and returns false.
inline bool try_short_reduction(Reduction reduction, DType type, const void* x, int64_t length, void* z) {
  const bool is_sum = reduction == Reduction::Sum || reduction == Reduction::Mean;
  const auto addresses = reinterpret_cast<uintptr_t>(x) | reinterpret_cast<uintptr_t>(z);
  if ((type != DType::Float32 && type != DType::Float64) || length < 1 || length > kLongestReducedLine ||
      (!is_sum && reduction != Reduction::Max && reduction != Reduction::Min) || x == nullptr ||
      z == nullptr || addresses % size_of(type) != 0 || !has_default_float_environment())
    return false;
  const OpId op = is_sum ? OpId::Add : reduction == Reduction::Max ? OpId::MaxPairwise : OpId::MinPairwise;
  Combiner(op, type).along({static_cast<const char*>(x), 0, length, 1}, static_cast<char*>(z));
  if (reduction == Reduction::Mean && type == DType::Float32)
    *static_cast<float*>(z) /= static_cast<float>(length);
  if (reduction == Reduction::Mean && type == DType::Float64)
    *static_cast<double*>(z) /= static_cast<double>(length);
  return true;
}

}  // namespace dyad::detail::cpu
