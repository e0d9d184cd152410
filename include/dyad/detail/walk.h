// One operand's addresses, as a function of an element's position in the order of the work.
#pragma once

#include <dyad/detail/check.h>

namespace dyad::detail {

struct Step {
  int64_t extent;
  int64_t stride;  // in bytes
};

struct Walk {
  char* data;
  int rank;             // at least 1 once finished
  Step step[kMaxRank];  // fastest first

  DYAD_INLINE void start(char* origin) {
    data = origin;
    rank = 0;
  }

  // Adds a slower axis, merged into the last one where it continues it. The first `apart` never merge.
  DYAD_INLINE void append(int64_t extent, int64_t stride, int apart = 0) {
    if (extent == 1) return;
    if (rank > apart && stride == step[rank - 1].extent * step[rank - 1].stride) {
      step[rank - 1].extent *= extent;
    } else {
      step[rank++] = {extent, stride};
    }
  }

  DYAD_INLINE void finish() {
    if (rank == 0) step[rank++] = {1, 0};
  }

  DYAD_INLINE bool operator==(const Walk& other) const {
    bool same = data == other.data && rank == other.rank;
    for (int i = 0; same && i < rank; ++i) {
      same = step[i].extent == other.step[i].extent && step[i].stride == other.step[i].stride;
    }
    return same;
  }
};

// The elements of `array` that pair with those of z, in z's C order.
DYAD_INLINE void walk_in_c_order(const ArrayRef& array, const ArrayRef& z, Walk& walk) {
  const auto bytes = [&](int axis) {
    return array.extents[axis] == 1 ? 0 : array.strides[axis] * size_of(array.type);
  };
  walk.start(array.data);
  if (array.length == 1) {
    walk.append(z.length, 0);
  } else if (array.length == z.length) {
    for (int axis = array.rank - 1; axis >= 0; --axis) walk.append(array.extents[axis], bytes(axis));
  } else {
    for (int axis = z.rank - 1, own = array.rank - 1; axis >= 0; --axis, --own) {
      walk.append(z.extents[axis], own < 0 ? 0 : bytes(own));
    }
  }
  walk.finish();
}

}  // namespace dyad::detail
