// Writes the kernel of a pass with reductions.
#pragma once

#include "cuda/generated/geometry.h"

namespace dyad::detail::gpu {

// The form has a team.
std::string write_reducing_ptx(const FusedTask& task, const KernelForm& form);

}  // namespace dyad::detail::gpu
