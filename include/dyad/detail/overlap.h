// Whether writing z could change an input before it is read. When unsure, it says yes.
#pragma once

#include <dyad/detail/walk.h>

namespace dyad::detail {

// An array's bytes, with every stride that is a multiple of `period` folded away.
struct Footprint {
  int64_t start, size;

  DYAD_INLINE Footprint(const ArrayRef& array, int64_t period)
      : start(reinterpret_cast<intptr_t>(array.data)), size(size_of(array.type)) {
    for (int axis = 0; axis < array.rank; ++axis) {
      if (array.extents[axis] == 1) continue;
      const int64_t stride = array.strides[axis] * size_of(array.type);
      const int64_t span = stride % period == 0 ? 0 : (array.extents[axis] - 1) * stride;
      start += span < 0 ? span : 0;
      size += absolute(span);
    }
  }
};

// Recognises views that interleave without touching, such as two columns or two halves of a matrix.
DYAD_OUTLINE bool interleave(const ArrayRef& input, const ArrayRef& z) {
  for (int axis = 0; axis < z.rank; ++axis) {
    if (z.extents[axis] == 1) continue;
    const int64_t period = absolute(z.strides[axis]) * size_of(z.type);
    const Footprint read(input, period);
    const Footprint written(z, period);
    const int64_t gap = ((read.start - written.start) % period + period) % period;
    if (gap >= written.size && gap + read.size <= period) return true;
  }
  return false;
}

// The two walks are scratch.
DYAD_INLINE bool overlaps(const ArrayRef& input, const ArrayRef& z, Walk& input_walk, Walk& z_walk) {
  const int64_t distance = reinterpret_cast<intptr_t>(input.data) - reinterpret_cast<intptr_t>(z.data);
  if (distance + input.high <= z.low || distance + input.low >= z.high) return false;
  walk_in_c_order(input, z, input_walk);
  walk_in_c_order(z, z, z_walk);
  if (size_of(input.type) == size_of(z.type) && input_walk == z_walk) return false;
  return !interleave(input, z);
}

}  // namespace dyad::detail
