// Whether writing z could change an input before it is read. When unsure, it says yes.
#pragma once

#include <loops/plan/axes.h>

namespace dyad::detail {

// An array's bytes, with every stride that is a multiple of `period` folded away.
struct Footprint {
  int64_t start, size;

  DYAD_INLINE Footprint(const ShapeRef& array, int64_t first_byte, int64_t period)
      : start(first_byte), size(size_of(array.type)) {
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
DYAD_NOINLINE bool are_disjoint_interleaved(const ShapeRef& input, const ShapeRef& z, int64_t distance) {
  for (int axis = 0; axis < z.rank; ++axis) {
    if (z.extents[axis] == 1) continue;
    const int64_t period = absolute(z.strides[axis]) * size_of(z.type);
    const Footprint read(input, distance, period);
    const Footprint written(z, 0, period);
    const int64_t gap = ((read.start - written.start) % period + period) % period;
    if (gap >= written.size && gap + read.size <= period) return true;
  }
  return false;
}

// Whether the spans of the two arrays' bytes meet. The input's first element lies `distance` bytes after z's.
DYAD_INLINE bool spans_meet(const ShapeRef& input, const ShapeRef& z, int64_t distance) {
  return distance + input.high > z.low && distance + input.low < z.high;
}

// The last two arguments are scratch, which a kernel keeps in shared memory.
DYAD_INLINE bool overlaps(const ShapeRef& input, const ShapeRef& z, int64_t distance, OperandAxes& input_axes,
                          OperandAxes& z_axes) {
  if (!spans_meet(input, z, distance)) return false;
  axes_in_c_order(input, z, input_axes);
  axes_in_c_order(z, z, z_axes);
  const bool is_identical = distance == 0 && size_of(input.type) == size_of(z.type) && input_axes == z_axes;
  return !is_identical && !are_disjoint_interleaved(input, z, distance);
}

DYAD_INLINE int64_t distance_between(const void* z, const void* input) {
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(input) - reinterpret_cast<uintptr_t>(z));
}

}  // namespace dyad::detail
