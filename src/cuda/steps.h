#pragma once

#include "cuda/backend.h"

namespace dyad::detail::gpu {

// Runs a pass with an ordinary kernel for each instruction, and a temporary array for each value. This is for
// a driver that cannot compile PTX. No input overlaps an output, unless it is that output.
void run_step_by_step(const Backend& backend, const FusedTask& task, const BindingFor<FusedTask>& binding);

}  // namespace dyad::detail::gpu
