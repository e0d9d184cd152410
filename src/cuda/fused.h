// Runs the passes of formulas on the GPU. Each function throws dyad::Error.
#pragma once

#include <loops/cuda/stream_type.h>

#include "engine/fused_task.h"

namespace dyad::detail::gpu {

class PassKernels;

// Whether formulas get kernels of their own on the current GPU. Otherwise they run step by step.
bool generates_kernels();

// It depends on no address or GPU, so one serves every run of its task, on any number of threads.
class FusedRunner {
 public:
  // The task must outlive it.
  explicit FusedRunner(const Prepared<FusedTask>& prepared);

  [[nodiscard]] const Prepared<FusedTask>& prepared() const { return prepared_; }
  // The task is not empty.
  [[nodiscard]] PassKernels& kernels() const { return *kernels_; }

 private:
  const Prepared<FusedTask>& prepared_;
  std::shared_ptr<PassKernels> kernels_;
};

// One run, with a pointer for each operand.
struct FusedItem {
  const FusedRunner* runner;
  const void* const* data;
  bool trusts_devices;  // as in KnownMemory
};

// Checks the pointers, and queues the whole task on the current GPU.
void execute(const FusedItem& item, cudaStream_t stream);
// Checks every item, then queues what gives the results of running each in order. A bad item is an ItemError.
void execute_batch(std::span<const FusedItem> items, cudaStream_t stream);

}  // namespace dyad::detail::gpu
