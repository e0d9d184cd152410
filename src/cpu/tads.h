// The CPU's part in a call on TADs.
#pragma once

#include "engine/tads.h"

namespace dyad::detail::cpu {

// `custom` is the kernel for kCustomOp. A call with a range stays on the calling thread.
TadDevice tad_device(RowKernel custom = nullptr);

}  // namespace dyad::detail::cpu
