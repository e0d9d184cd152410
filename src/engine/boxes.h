// A start/stop range in C order is a few boxes, each of which can be planned in memory order.
#pragma once

#include <loops/plan/plan.h>

#include <algorithm>

namespace dyad::detail {

// Calls run(box) for boxes that together hold exactly the positions [start, stop) of the shared axes.
template <class Run>
void for_each_box(const SharedAxes& shared, int64_t start, int64_t stop, Run run) {
  while (start < stop) {
    // The slowest axis whose whole slices begin here and still fit.
    int cut = 0;
    int64_t slice = 1;
    while (cut + 1 < shared.rank) {
      const int64_t next = slice * shared.axis[cut].extent;
      if (next > stop - start || start % next != 0) break;
      slice = next;
      ++cut;
    }

    SharedAxes box;
    box.inputs = shared.inputs;
    box.outputs = shared.outputs;
    box.rank = cut + 1;
    std::copy_n(shared.offset, kOperandCount, box.offset);
    std::copy_n(shared.axis, box.rank, box.axis);
    int64_t rest = start / slice;
    box.axis[cut].extent =
        std::min(shared.axis[cut].extent - rest % shared.axis[cut].extent, (stop - start) / slice);
    for (int i = cut; i < shared.rank; ++i) {
      const auto& axis = shared.axis[i];
      for (int operand = 0; operand < kOperandCount; ++operand) {
        box.offset[operand] += rest % axis.extent * axis.stride[operand];
      }
      rest /= axis.extent;
    }
    start += box.axis[cut].extent * slice;
    run(box);
  }
}

}  // namespace dyad::detail
