// Writes the kernel of a pass, for the driver to compile. The text is made only of Dyad's own words and of
// numbers.
#pragma once

#include "cuda/generated/geometry.h"

namespace dyad::detail::gpu {

inline constexpr const char* kGeneratedKernelName = "dyad_formula";

std::string write_ptx(const FusedTask& task, const KernelForm& form);

}  // namespace dyad::detail::gpu
