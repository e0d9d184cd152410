// The host's side of what self-planning kernels keep on the device: a log of faults, and tile counters.
#pragma once

#include <loops/cuda/job.h>

namespace dyad::detail::gpu {

// Tells a job where to record a fault and as whose, and which counter it may use.
void attach_device_state(DevicePlannedJob& job, cudaStream_t stream);

}  // namespace dyad::detail::gpu
