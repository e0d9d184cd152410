// Runs a pipeline along three walks. Contiguous rows go straight to the kernel; other layouts and types
// pass through blocks that stay in L1.
#pragma once

#include <dyad/detail/walk.h>
#include "cpu/pipeline.h"

namespace dyad::detail::cpu {

void run_rows(const Pipeline& pipeline, const Walk (&walks)[kOperandCount], int64_t first, int64_t count);

}  // namespace dyad::detail::cpu
