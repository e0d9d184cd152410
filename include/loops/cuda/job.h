// What a launch passes to its kernel.
#pragma once

#include <loops/cuda/direct/plan.h>
#include <loops/cuda/schedule.h>
#include <loops/entry.h>

namespace dyad::detail::gpu {

struct StagedJob {
  static constexpr int kMaxSteps = 12;
  Schedule schedule;
  AxisWithDivisor steps[kMaxSteps];
};

// Where kernels leave the first fault of each stream, until the host collects it.
struct FaultLog {
  static constexpr int kSize = 1024;
  static constexpr unsigned long long kFree = 0, kAnyStream = 1;

  struct Entry {
    unsigned long long owner;
    Fault fault;
    OpId op;
    bool complete;
  };
  Entry entry[kSize];
};

// This says where a kernel records a fault, and as whose.
struct FaultRecorder {
  FaultLog* log;
  bool* has_news;  // in pinned memory, so that the host learns of a complete entry without a copy
  unsigned long long owner;
};

// A call that the kernel checks and plans, because the host cannot see its shape infos or its extras.
struct DevicePlannedJob {
  KernelCall call;
  Request request;  // A shape info that was on the host is null here, and is carried below.
  uint32_t type_bits[kOperandCount];
  // These lengths bound the calls that get a direct plan. They are 0 if the types or addresses allow none.
  uint32_t longest_direct, longest_direct_transposed;
  bool has_device_extras;  // If so, the call's params are still to be made.
  Op op;
  FaultRecorder recorder;
  int64_t carried[kOperandCount][kMaxShapeInfoWords];

  DYAD_INLINE const int64_t* shape_info(int operand) const {
    const int64_t* const on_device = request.shape_info[operand];
    return on_device != nullptr ? on_device : carried[operand];
  }
};

struct Launch {
  unsigned blocks, shared_bytes;
  cudaStream_t stream;
  unsigned threads = kThreads;
};

}  // namespace dyad::detail::gpu

namespace dyad::detail {

// These go through the CUDA runtime that the kernels were built with. Each returns a cudaError_t.
struct GpuKernels {
  int (*launch_direct)(const gpu::DirectPlan& plan, const gpu::Launch& launch);
  int (*launch_staged)(const gpu::StagedJob& job, const gpu::Launch& launch);
  int (*launch_device_planned)(const gpu::DevicePlannedJob& job, const gpu::Launch& launch);
  int (*load)();
};

}  // namespace dyad::detail
