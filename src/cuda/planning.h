// The host's choices for a launch. None of them needs a GPU.
#pragma once

#include <loops/cuda/direct/plan.h>

namespace dyad::detail::gpu {

// It reads the task's op, types and step, and of its shapes only whether an input has one element.
KernelCall make_kernel_call(const PairwiseTask& task, const Binding& binding);

// Calls visit(period, weight) for each axis along which the operand does not merely continue.
template <class Visit>
void for_each_jump(const OperandAxes& axes, Visit visit) {
  int64_t period = 1;
  for (int i = 1; i < axes.rank; ++i) {
    const Axis faster = axes.axis[i - 1];
    period *= faster.extent;
    if (const int64_t weight = axes.axis[i].stride - faster.extent * faster.stride; weight != 0)
      visit(period, weight);
  }
}

// Whether an offset along these axes needs 64 bits.
bool is_far(const OperandAxes& axes);

Access access_along(const OperandAxes& axes, const KernelOperand& operand, unsigned pack,
                    bool packs_end_with_rows);

// It returns false if the direct kernel cannot run the plan.
bool make_direct_plan(const KernelCall& call, const Plan& plan, DirectPlan& direct);

// Whether the direct kernel is faster than tiles. `is_tiled` is the plan's.
bool prefers_direct(const DirectPlan& direct, unsigned pack, bool is_tiled);

// Sets the plan's lookahead, and gives the number of blocks.
unsigned choose_grid(DirectPlan& direct, unsigned pack, bool is_guessed);

}  // namespace dyad::detail::gpu
