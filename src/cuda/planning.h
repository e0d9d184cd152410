// The host's choices for a pairwise launch. None of them needs a GPU.
#pragma once

#include <loops/cuda/direct/plan.h>

namespace dyad::detail::gpu {

// It reads the task's op, types and step, and of its shapes only whether an input has one element.
KernelCall make_kernel_call(const PairwiseTask& task, const Binding& binding);

// It returns false if the direct kernel cannot run the plan.
bool make_direct_plan(const KernelCall& call, const Plan& plan, DirectPlan& direct);

// Whether the direct kernel is faster than tiles. `is_tiled` is the plan's.
bool prefers_direct(const DirectPlan& direct, unsigned pack, bool is_tiled);

// The size of its grid, which decides how many packs a thread has.
unsigned blocks_for(const DirectPlan& direct, unsigned pack, bool is_guessed);

}  // namespace dyad::detail::gpu
