// The few things that Dyad asks of the CUDA runtime.
#pragma once

#include <loops/cuda/job.h>

#include "cuda/memory.h"
#include "cuda/streams.h"

namespace dyad::detail::gpu {

// Throws dyad::Error for a cudaError_t other than success. `action` completes "CUDA failed to".
void require_success(int status, const char* action);

int current_device();

struct Launch {
  cudaStream_t stream;
  unsigned blocks, shared_bytes = 0, threads = kThreads;
};

// From this one on, a kernel can start early; see loops/cuda/start.cuh.
inline constexpr int kFirstEarlyArchitecture = 90;

CUfunc_st* load_kernel(KernelLoader loader);
// `job` is the kernel's one argument. The second starts the kernel early if it can.
void launch_kernel(CUfunc_st* kernel, bool starts_early, const void* job, const Launch& launch);
void launch_kernel(KernelLoader loader, const void* job, const Launch& launch);

// While any thread captures a graph in CUDA's default mode, allocating, freeing or waiting on another thread
// ruins that capture. This says that such calls have nothing to do with it, for as long as it lives.
class RelaxedCapture {
 public:
  RelaxedCapture();
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { exchange_mode(); }

 private:
  void exchange_mode();
  int other_mode_;  // NOLINT(modernize-use-default-member-init): its first value needs CUDA's header
};

}  // namespace dyad::detail::gpu
