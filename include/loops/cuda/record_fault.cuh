// Leaves a fault that a kernel found where the host collects it.
#pragma once

#include <loops/cuda/job.h>

namespace dyad::detail::gpu {

static __device__ __attribute__((noinline)) void record_fault(FaultRecorder recorder, OpId op, Fault fault) {
  for (int i = 0; i < FaultLog::kSize; ++i) {
    FaultLog::Entry& entry = recorder.log->entry[i];
    const auto owner =
        i + 1 < FaultLog::kSize ? recorder.owner : FaultLog::kAnyStream;  // so that none is lost
    const auto previous = atomicCAS(&entry.owner, FaultLog::kFree, owner);
    if (previous == owner) return;
    if (previous != FaultLog::kFree) continue;
    entry.fault = fault;
    entry.op = op;
    __threadfence();
    entry.complete = true;
    __threadfence_system();
    *recorder.has_news = true;
    return;
  }
}

}  // namespace dyad::detail::gpu
