// The order in which both devices visit elements: that of z's memory, with axes merged where possible.
#pragma once

#include <loops/plan/axes.h>
#include <loops/plan/task.h>

namespace dyad::detail {

template <int kMaxOperands>
struct PlanOf : OperandCount<kMaxOperands> {
  OperandAxes axes[kMaxOperands];
  int64_t first, length;  // These are the positions to compute.
  // The operands disagree on the fastest axis. Axes 0 and 1 then have the same extents in every operand: 0 is
  // z's fastest, and 1 is an input's.
  bool tiled;
};

// Axes that all operands share, fastest first.
template <int kMaxOperands>
struct SharedAxesOf : OperandCount<kMaxOperands> {
  struct SharedAxis {
    int64_t extent;
    int64_t stride[kMaxOperands];
  };

  int64_t offset[kMaxOperands];
  int rank;
  SharedAxis axis[kMaxRank];
};

using Plan = PlanOf<kOperandCount>;
using SharedAxes = SharedAxesOf<kOperandCount>;

// Whether an operand is nearer its neighbour along the second axis than along the first.
DYAD_INLINE bool is_transposed(int64_t first_stride, int64_t second_stride) {
  return second_stride != 0 && absolute(second_stride) < absolute(first_stride);
}

template <class Task>
DYAD_INLINE void plan_in_c_order(const Task& task, PlanOf<Task::kMaxOperands>& plan) {
  DYAD_ASSERT(task.length() > 0);
  plan.inputs = task.inputs;
  plan.outputs = task.outputs;
  for (int i = 0; i < task.count(); ++i) {
    OperandAxes& axes = plan.axes[i];
    if (i >= task.z() || task.reads(i)) {
      axes_in_c_order(task.operand[i], task.operand[task.z()], axes);
    } else {
      axes.start();
      axes.axis[axes.rank++] = {task.length(), 0};
    }
  }
  plan.first = 0;
  plan.length = task.length();
  plan.tiled = false;
}

// Cuts the operands' axes into common ones. That fails only for an input of z's length whose shape cuts
// across z's, as (2, 3) does (3, 2) when neither is contiguous.
template <int kMaxOperands>
DYAD_INLINE bool find_shared_axes(const PlanOf<kMaxOperands>& plan, SharedAxesOf<kMaxOperands>& shared) {
  Axis rest[kMaxOperands] = {};
  int next[kMaxOperands];
  shared.inputs = plan.inputs;
  shared.outputs = plan.outputs;
  for (int i = 0; i < plan.count(); ++i) {
    shared.offset[i] = plan.axes[i].offset;
    rest[i] = plan.axes[i].axis[0];
    next[i] = 1;
  }
  for (shared.rank = 0; rest[plan.z()].extent > 1; ++shared.rank) {
    if (shared.rank == kMaxRank) return false;
    int64_t extent = rest[plan.z()].extent;
    for (int i = 0; i < plan.count(); ++i) extent = rest[i].extent < extent ? rest[i].extent : extent;
    shared.axis[shared.rank].extent = extent;
    for (int i = 0; i < plan.count(); ++i) {
      shared.axis[shared.rank].stride[i] = rest[i].stride;
      if (rest[i].extent == extent) {
        rest[i] = next[i] < plan.axes[i].rank ? plan.axes[i].axis[next[i]++] : Axis{1, 0};
      } else if (rest[i].extent % extent == 0) {
        rest[i] = {rest[i].extent / extent, rest[i].stride * extent};
      } else {
        return false;
      }
    }
  }
  return true;
}

template <int kMaxOperands>
DYAD_INLINE void move_axis(SharedAxesOf<kMaxOperands>& shared, int from, int to) {
  const auto moved = shared.axis[from];
  for (int i = from; i > to; --i) shared.axis[i] = shared.axis[i - 1];
  shared.axis[to] = moved;
}

// Makes z's strides positive and ascending, then merges the axes that every operand runs through.
template <int kMaxOperands>
DYAD_INLINE void sort_and_merge(SharedAxesOf<kMaxOperands>& shared) {
  for (int i = 0; i < shared.rank; ++i) {
    auto& axis = shared.axis[i];
    const bool backward = axis.stride[shared.z()] < 0;
    for (int operand = 0; backward && operand < shared.count(); ++operand) {
      shared.offset[operand] += (axis.extent - 1) * axis.stride[operand];
      axis.stride[operand] = -axis.stride[operand];
    }
    int place = i;
    while (place > 0 && shared.axis[place - 1].stride[shared.z()] > axis.stride[shared.z()]) --place;
    if (place != i) move_axis(shared, i, place);
  }
  int kept = 0;
  for (int i = 0; i < shared.rank; ++i) {
    const auto& axis = shared.axis[i];
    bool continues = kept > 0;
    for (int operand = 0; continues && operand < shared.count(); ++operand) {
      continues =
          axis.stride[operand] == shared.axis[kept - 1].extent * shared.axis[kept - 1].stride[operand];
    }
    if (continues) {
      shared.axis[kept - 1].extent *= axis.extent;
    } else if (axis.extent > 1) {
      shared.axis[kept++] = axis;
    }
  }
  shared.rank = kept;
}

// The fastest axis of an input that disagrees with z, or 0 if tiles would not help.
template <int kMaxOperands>
DYAD_INLINE int transposed_axis(const SharedAxesOf<kMaxOperands>& shared) {
  constexpr int64_t kShortestRow = 8;  // fewer interleaved streams than this stay in cache by themselves
  constexpr int64_t kSmallestPlane = 256;
  if (shared.rank < 2 || shared.axis[0].extent < kShortestRow) return 0;
  for (int input = 0; input < shared.z(); ++input) {
    int fastest = 0;
    for (int i = 1; i < shared.rank; ++i) {
      if (is_transposed(shared.axis[fastest].stride[input], shared.axis[i].stride[input])) fastest = i;
    }
    if (fastest != 0 && shared.axis[0].extent * shared.axis[fastest].extent >= kSmallestPlane) return fastest;
  }
  return 0;
}

// Plans all the positions of the shared axes, which it reorders.
template <int kMaxOperands>
DYAD_INLINE void plan_in_memory_order(SharedAxesOf<kMaxOperands>& shared, PlanOf<kMaxOperands>& plan) {
  sort_and_merge(shared);
  const int crossing = transposed_axis(shared);
  plan.tiled = crossing != 0;
  if (plan.tiled) move_axis(shared, crossing, 1);
  plan.first = 0;
  plan.length = 1;
  for (int i = 0; i < shared.rank; ++i) plan.length *= shared.axis[i].extent;
  for (int operand = 0; operand < shared.count(); ++operand) {
    OperandAxes& axes = plan.axes[operand];
    axes.start(shared.offset[operand]);
    for (int i = 0; i < shared.rank; ++i) {
      axes.append(shared.axis[i].extent, shared.axis[i].stride[operand], plan.tiled ? 2 : 0);
    }
    axes.finish();
  }
}

// Whether C order is already the best: z runs straight through memory and no input crosses it.
template <int kMaxOperands>
DYAD_INLINE bool is_in_memory_order(const PlanOf<kMaxOperands>& plan) {
  for (int input = 0; input < plan.z(); ++input) {
    const OperandAxes& axes = plan.axes[input];
    for (int i = 1; i < axes.rank; ++i) {
      if (is_transposed(axes.axis[0].stride, axes.axis[i].stride)) return false;
    }
  }
  return plan.axes[plan.z()].rank == 1 && plan.axes[plan.z()].axis[0].stride >= 0;
}

// Reorders a whole plan that is in C order, if another order is better. `shared` is scratch.
template <int kMaxOperands>
DYAD_INLINE void improve_order(SharedAxesOf<kMaxOperands>& shared, PlanOf<kMaxOperands>& plan) {
  if (!is_in_memory_order(plan) && find_shared_axes(plan, shared)) plan_in_memory_order(shared, plan);
}

// Plans all of a task that is not empty. `shared` is scratch.
template <class Task>
DYAD_INLINE void make_plan(const Task& task, SharedAxesOf<Task::kMaxOperands>& shared,
                           PlanOf<Task::kMaxOperands>& plan) {
  plan_in_c_order(task, plan);
  improve_order(shared, plan);
}

}  // namespace dyad::detail
