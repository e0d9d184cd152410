// One operand's offsets, as a function of an element's position in the order of the work.
#pragma once

#include <loops/plan/shape_info.h>

namespace dyad::detail {

struct Axis {
  int64_t extent;
  int64_t stride;  // in bytes
};

struct OperandAxes {
  int64_t offset;       // This many bytes lead from its element (0, ..., 0) to the first position.
  int rank;             // at least 1 once finished
  Axis axis[kMaxRank];  // fastest first

  DYAD_INLINE void start(int64_t first_offset = 0) {
    offset = first_offset;
    rank = 0;
  }

  // Adds a slower axis, merged into the last one where it continues it. The first `apart` never merge.
  DYAD_INLINE void append(int64_t extent, int64_t stride, int apart = 0) {
    if (extent == 1) return;
    DYAD_ASSERT(extent > 1);
    if (rank > apart && stride == axis[rank - 1].extent * axis[rank - 1].stride) {
      axis[rank - 1].extent *= extent;
    } else {
      axis[rank++] = {extent, stride};
    }
  }

  DYAD_INLINE void finish() {
    if (rank == 0) axis[rank++] = {1, 0};
  }

  DYAD_INLINE bool operator==(const OperandAxes& other) const {
    bool same = offset == other.offset && rank == other.rank;
    for (int i = 0; same && i < rank; ++i) {
      same = axis[i].extent == other.axis[i].extent && axis[i].stride == other.axis[i].stride;
    }
    return same;
  }
};

// The elements of `array` that pair with those of z, in z's C order.
DYAD_INLINE void axes_in_c_order(const ShapeRef& array, const ShapeRef& z, OperandAxes& axes) {
  const auto bytes = [&](int axis) {
    return array.extents[axis] == 1 ? 0 : array.strides[axis] * size_of(array.type);
  };
  axes.start();
  if (array.length == 1) {
    axes.append(z.length, 0);
  } else if (array.length == z.length) {
    for (int axis = array.rank - 1; axis >= 0; --axis) axes.append(array.extents[axis], bytes(axis));
  } else {
    for (int axis = z.rank - 1, own = array.rank - 1; axis >= 0; --axis, --own) {
      axes.append(z.extents[axis], own < 0 ? 0 : bytes(own));
    }
  }
  axes.finish();
}

}  // namespace dyad::detail
