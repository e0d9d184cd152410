// Launches a kernel so that it can start while the one before it in the stream still runs, which hides most
// of a launch's cost. CUDA calls this programmatic dependent launch. Older cards and drivers get a plain
// launch.
//
// Every thread of such a kernel calls await_earlier_work() before it touches global memory. Until then it may
// use only its arguments and shared memory.
#pragma once

#include <cuda_runtime.h>
#include <loops/cuda/job.h>

#include <atomic>

namespace dyad::detail::gpu {

// Returns once the stream's earlier work has finished and its writes can be seen. Only then may the next
// kernel start, so whatever that one does early, it overlaps no kernel but this.
__device__ __forceinline__ void await_earlier_work() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// CUDA loads a kernel when it is first asked about it. This returns a cudaError_t.
template <auto... kKernels>
int load_kernels() {
  cudaFuncAttributes attributes{};
  for (const void* kernel : {reinterpret_cast<const void*>(kKernels)...}) {
    if (const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
  }
  return cudaSuccess;
}

// A kernel that was built for an older GPU also runs on a newer one, but has no wait in it.
inline bool has_dependent_launch(const void* kernel) {
  constexpr int kFirstArchitecture = 90;
  constexpr int kFirstDriver = 12030;  // Older ones cannot capture such a launch in a graph.
  cudaFuncAttributes attributes{};
  int driver = 0;
  return cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess &&
         attributes.ptxVersion >= kFirstArchitecture && cudaDriverGetVersion(&driver) == cudaSuccess &&
         driver >= kFirstDriver;
}

// Remembers that answer for each device.
template <auto kKernel>
bool may_start_early() {
  enum Answer : uint8_t { kUnknown, kNo, kYes };
  constexpr int kMostDevices = 64;
  static std::atomic<Answer> answers[kMostDevices];
  int device = 0;
  if (cudaGetDevice(&device) != cudaSuccess || device >= kMostDevices) return false;
  if (answers[device] == kUnknown)
    answers[device] = has_dependent_launch(reinterpret_cast<const void*>(kKernel)) ? kYes : kNo;
  return answers[device] == kYes;
}

// `job` is the kernel's one argument. This returns a cudaError_t.
template <auto kKernel, class Job>
int launch_kernel(const Job& job, const Launch& launch) {
  static_assert(sizeof job <= 4096, "a larger argument needs driver 530");
  cudaLaunchAttribute early_start{};
  early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early_start.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(launch.blocks);
  config.blockDim = dim3(kThreads);
  config.dynamicSmemBytes = launch.shared_bytes;
  config.stream = launch.stream;
  config.attrs = &early_start;
  config.numAttrs = may_start_early<kKernel>() ? 1 : 0;
  void* arguments[] = {const_cast<Job*>(&job)};
  return cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(kKernel), arguments);
}

}  // namespace dyad::detail::gpu
