// The host's side of the log in which kernels leave the faults that they find.
#pragma once

#include <dyad/detail/cuda/job.h>

namespace dyad::detail::gpu {

// Tells a job where to record a fault, and as whose.
void attach_fault_log(DeferredJob& job, cudaStream_t stream);

}  // namespace dyad::detail::gpu
