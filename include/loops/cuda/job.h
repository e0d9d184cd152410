// What a launch passes to its kernel.
#pragma once

#include <loops/cuda/schedule.h>
#include <loops/entry.h>

namespace dyad::detail::gpu {

// One-element inputs in host memory, by operand.
struct HostValues {
  uint64_t bits[2];
  bool is_set[2];
};

// Planned on the host. It is kept small, since a launch costs more for larger arguments.
struct PlannedJob {
  static constexpr int kMaxSteps = 12;
  Schedule schedule;
  AxisWithDivisor steps[kMaxSteps];
};

// Where kernels leave faults for dyad_cuda_synchronize: the first of each stream.
struct FaultLog {
  static constexpr int kSize = 64;
  static constexpr unsigned long long kFree = 0, kAnyStream = 1;

  struct Entry {
    unsigned long long owner;
    Fault fault;
    OpId op;
    bool complete;
  };
  Entry entry[kSize];
};

// Checked and planned by the kernel. Whatever was on the host travels in the job.
struct DevicePlannedJob {
  Request request;  // with a null pointer for each such part
  Op op;
  HostValues values;
  FaultLog* log;
  unsigned long long owner;
  unsigned* tile_counter;  // hands out tiles as blocks come free; with none, each takes a fixed share
  bool has_host_extras;
  uint64_t extras[kMaxExtras];
  int64_t shape_info[kOperandCount][kMaxShapeInfoWords];
};

// Blocks on a multiprocessor, which leave each thread 48 and 64 registers.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr int kPlannedBlocks = 4;  // sm_75 has no room for a fifth
#else
inline constexpr int kPlannedBlocks = 5;
#endif
inline constexpr int kDevicePlannedBlocks = 4;

struct Launch {
  unsigned blocks, shared_bytes;
  cudaStream_t stream;
};

}  // namespace dyad::detail::gpu

namespace dyad::detail {

// The launches go through the CUDA runtime that the kernels were built with. Each returns a cudaError_t.
struct GpuKernels {
  int (*launch_planned)(const gpu::PlannedJob& job, const gpu::Launch& launch);
  int (*launch_device_planned)(const gpu::DevicePlannedJob& job, const gpu::Launch& launch);
};

}  // namespace dyad::detail
