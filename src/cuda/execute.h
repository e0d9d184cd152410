// The front door of the GPU path. Each function checks its request, queues it on the current GPU, and throws
// dyad::Error.
#pragma once

#include <loops/entry.h>

#include "engine/fused_task.h"
#include "engine/task.h"

namespace dyad::detail::gpu {

class Backend;

// What a caller knows of the operands' memory, which CUDA then need not be asked.
struct KnownMemory {
  uint64_t constants = 0;       // It has a bit for each input that is a number on the host.
  bool trusts_devices = false;  // Every operand of several elements is on the device.
};

// Shape infos and extras are on the host.
void execute(const Op& op, const Request& request, cudaStream_t stream, KnownMemory known = {});
// Each shape info and the extras may be on either side. `custom` has the kernels for kCustomOp.
void execute_legacy(const Op& op, const Request& request, cudaStream_t stream, const GpuKernels* custom);
// Does the same as a part of a larger call.
void execute_legacy(Backend& backend, const Op& op, const Request& request);
// `dimension` and the TAD buffers may be on either side too.
void execute_tads(const Op& op, const TadRequest& request, cudaStream_t stream,
                  const GpuKernels* custom = nullptr);

// Waits for the stream, and throws a fault that one of its kernels found.
void synchronize(cudaStream_t stream);

// Loads every kernel into the current GPU, which CUDA would otherwise do at each one's first launch.
void load_all_kernels();

}  // namespace dyad::detail::gpu
