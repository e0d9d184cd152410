// The host's side of the log in which kernels that check a call for themselves leave its fault.
#pragma once

#include "cuda/context.h"

namespace dyad::detail::gpu {

// The context has a log.
FaultRecorder fault_recorder_for(Context& context, cudaStream_t stream);

// Throws and clears a fault that a kernel of this stream, or of a graph, has found by now. It does not wait
// for the stream, and calls CUDA only to identify the context unless there is a fault.
void report_earlier_fault(cudaStream_t stream);

}  // namespace dyad::detail::gpu
