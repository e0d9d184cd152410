// The GPU's part in a call on TADs.
#pragma once

#include <loops/entry.h>

namespace dyad::detail::gpu {

// Each shape info, the extras, `dimension` and the TAD buffers may be on either side. `custom` has the
// kernels for kCustomOp. Throws dyad::Error.
void execute_tads(const Op& op, const TadRequest& request, cudaStream_t stream,
                  const GpuKernels* custom = nullptr);

}  // namespace dyad::detail::gpu
