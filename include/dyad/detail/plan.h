// The order in which both devices visit elements: that of z's memory, with axes merged where possible.
#pragma once

#include <dyad/detail/walk.h>

namespace dyad::detail {

// How many operands there are, of at most kRoom: the inputs, then z. For a pairwise call it is a constant.
template <int kRoom>
struct Counted {
  int operands;

  DYAD_INLINE int count() const { return kRoom == kOperandCount ? kRoom : operands; }
  DYAD_INLINE int z() const { return count() - 1; }
};

template <int kRoom>
struct PlanOf : Counted<kRoom> {
  Walk walk[kRoom];       // in the kernel's order; an input that is never read has null data
  int64_t first, length;  // the positions to compute
  // The operands disagree on the fastest axis. Steps 0 and 1 then have the same extents in every walk:
  // step 0 is z's fastest axis, and step 1 an input's.
  bool tiled;
};

// Axes that all operands share, fastest first.
template <int kRoom>
struct GridOf : Counted<kRoom> {
  struct Axis {
    int64_t extent;
    int64_t stride[kRoom];
  };

  char* data[kRoom];
  int rank;
  Axis axis[kMaxRank];
};

using Plan = PlanOf<kOperandCount>;
using Grid = GridOf<kOperandCount>;

// Whether an operand is nearer its neighbour along the second axis than along the first.
DYAD_INLINE bool is_crossed(int64_t first_stride, int64_t second_stride) {
  return second_stride != 0 && absolute(second_stride) < absolute(first_stride);
}

DYAD_INLINE void plan_in_c_order(const Call& call, Plan& plan) {
  const ArrayRef& z = call.array[kZ];
  for (int position = 0; position < kOperandCount; ++position) {
    const int operand = call.operand_at(position);
    Walk& walk = plan.walk[position];
    if (operand == kZ || call.reads(operand)) {
      walk_in_c_order(call.array[operand], z, walk);
    } else {
      walk.start(nullptr);
      walk.step[walk.rank++] = {z.length, 0};
    }
  }
  plan.first = 0;
  plan.length = z.length;
  plan.tiled = false;
}

// Cuts the walks' axes into common ones. That fails only for an input of z's length whose shape cuts
// across z's, as (2, 3) does (3, 2) when neither is contiguous.
template <int kRoom>
DYAD_INLINE bool find_grid(const PlanOf<kRoom>& plan, GridOf<kRoom>& grid) {
  Step rest[kRoom] = {};
  int next[kRoom];
  grid.operands = plan.count();
  for (int i = 0; i < plan.count(); ++i) {
    grid.data[i] = plan.walk[i].data;
    rest[i] = plan.walk[i].step[0];
    next[i] = 1;
  }
  for (grid.rank = 0; rest[plan.z()].extent > 1; ++grid.rank) {
    if (grid.rank == kMaxRank) return false;
    int64_t extent = rest[plan.z()].extent;
    for (int i = 0; i < plan.z(); ++i) extent = rest[i].extent < extent ? rest[i].extent : extent;
    grid.axis[grid.rank].extent = extent;
    for (int i = 0; i < plan.count(); ++i) {
      grid.axis[grid.rank].stride[i] = rest[i].stride;
      if (rest[i].extent == extent) {
        rest[i] = next[i] < plan.walk[i].rank ? plan.walk[i].step[next[i]++] : Step{1, 0};
      } else if (rest[i].extent % extent == 0) {
        rest[i] = {rest[i].extent / extent, rest[i].stride * extent};
      } else {
        return false;
      }
    }
  }
  return true;
}

template <int kRoom>
DYAD_INLINE void move_axis(GridOf<kRoom>& grid, int from, int to) {
  const auto moved = grid.axis[from];
  for (int i = from; i > to; --i) grid.axis[i] = grid.axis[i - 1];
  grid.axis[to] = moved;
}

// Makes z's strides positive and ascending, then merges the axes that every operand runs through.
template <int kRoom>
DYAD_INLINE void sort_and_merge(GridOf<kRoom>& grid) {
  for (int i = 0; i < grid.rank; ++i) {
    auto& axis = grid.axis[i];
    const bool backward = axis.stride[grid.z()] < 0;
    for (int operand = 0; backward && operand < grid.count(); ++operand) {
      grid.data[operand] += (axis.extent - 1) * axis.stride[operand];
      axis.stride[operand] = -axis.stride[operand];
    }
    int place = i;
    while (place > 0 && grid.axis[place - 1].stride[grid.z()] > axis.stride[grid.z()]) --place;
    if (place != i) move_axis(grid, i, place);
  }
  int kept = 0;
  for (int i = 0; i < grid.rank; ++i) {
    const auto& axis = grid.axis[i];
    bool continues = kept > 0;
    for (int operand = 0; continues && operand < grid.count(); ++operand) {
      continues = axis.stride[operand] == grid.axis[kept - 1].extent * grid.axis[kept - 1].stride[operand];
    }
    if (continues) {
      grid.axis[kept - 1].extent *= axis.extent;
    } else if (axis.extent > 1) {
      grid.axis[kept++] = axis;
    }
  }
  grid.rank = kept;
}

// The fastest axis of an input that disagrees with z, or 0 if tiles would not help.
template <int kRoom>
DYAD_INLINE int crossing_axis(const GridOf<kRoom>& grid) {
  constexpr int64_t kShortestRow = 8;  // fewer interleaved streams than this stay in cache by themselves
  constexpr int64_t kSmallestPlane = 256;
  if (grid.rank < 2 || grid.axis[0].extent < kShortestRow) return 0;
  for (int input = 0; input < grid.z(); ++input) {
    int fastest = 0;
    for (int i = 1; i < grid.rank; ++i) {
      if (is_crossed(grid.axis[fastest].stride[input], grid.axis[i].stride[input])) fastest = i;
    }
    if (fastest != 0 && grid.axis[0].extent * grid.axis[fastest].extent >= kSmallestPlane) return fastest;
  }
  return 0;
}

// Plans the whole of a grid, and reorders the grid as it does so.
template <int kRoom>
DYAD_INLINE void plan_in_memory_order(GridOf<kRoom>& grid, PlanOf<kRoom>& plan) {
  sort_and_merge(grid);
  const int crossing = crossing_axis(grid);
  plan.tiled = crossing != 0;
  if (plan.tiled) move_axis(grid, crossing, 1);
  plan.first = 0;
  plan.length = 1;
  for (int i = 0; i < grid.rank; ++i) plan.length *= grid.axis[i].extent;
  for (int operand = 0; operand < grid.count(); ++operand) {
    Walk& walk = plan.walk[operand];
    walk.start(grid.data[operand]);
    for (int i = 0; i < grid.rank; ++i) {
      walk.append(grid.axis[i].extent, grid.axis[i].stride[operand], plan.tiled ? 2 : 0);
    }
    walk.finish();
  }
}

// Whether C order is already the best: z runs straight through memory and no input crosses it.
template <int kRoom>
DYAD_INLINE bool is_in_memory_order(const PlanOf<kRoom>& plan) {
  for (int input = 0; input < plan.z(); ++input) {
    const Walk& walk = plan.walk[input];
    for (int i = 1; i < walk.rank; ++i) {
      if (is_crossed(walk.step[0].stride, walk.step[i].stride)) return false;
    }
  }
  return plan.walk[plan.z()].rank == 1 && plan.walk[plan.z()].step[0].stride >= 0;
}

// Reorders a whole plan that is in C order, if another order is better. The grid is scratch.
template <int kRoom>
DYAD_INLINE void improve_order(GridOf<kRoom>& grid, PlanOf<kRoom>& plan) {
  if (!is_in_memory_order(plan) && find_grid(plan, grid)) plan_in_memory_order(grid, plan);
}

// Plans all of a non-empty call.
DYAD_INLINE void make_plan(const Call& call, Grid& grid, Plan& plan) {
  plan_in_c_order(call, plan);
  improve_order(grid, plan);
}

}  // namespace dyad::detail
