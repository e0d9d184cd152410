// Checks and plans any call inside the kernel, with the host's own code, and cuts it into tiles. One thread
// of each block does so, which takes some microseconds. direct/planner.cuh is the quick way for usual calls.
#pragma once

#include <loops/cuda/job.h>
#include <loops/plan/check.h>
#include <loops/plan/overlap.h>

#include <loops/cuda/record_fault.cuh>
#include <loops/cuda/tile.cuh>

namespace dyad::detail::gpu {

struct DevicePlan {
  Schedule schedule;
  AxisWithDivisor steps[kOperandCount * kMaxRank];
};

// It borrows the shared memory that the tiles use afterwards.
struct PlannerScratch {
  DevicePlannedJob job;
  PairwiseTask task;
  Binding binding;
  Plan plan;
  SharedAxes shared;
};

static __device__ __attribute__((noinline)) Fault read_device_extras(const DevicePlannedJob& job,
                                                                     Params& params) {
  const DType* const stated = job.request.stated;
  return read_params(job.op, {stated[kX], stated[kY], stated[kZ]}, job.request.extras, params);
}

// Copies the job, with every shape info carried. A warp takes each of those, so that the loads overlap.
DYAD_DEVICE void fetch_arguments(const DevicePlannedJob& job, PlannerScratch& scratch) {
  const unsigned operand = threadIdx.x / kWarp;
  if (operand < kOperandCount) {
    const int64_t* const info = job.shape_info(static_cast<int>(operand));
    const int words = words_read(info[0]);
    for (int i = static_cast<int>(threadIdx.x % kWarp); i < words; i += kWarp)
      scratch.job.carried[operand][i] = info[i];
    return;
  }
  constexpr unsigned kOtherWords = offsetof(DevicePlannedJob, carried) / sizeof(uint64_t);
  constexpr unsigned kFirst = kOperandCount * kWarp;
  for (unsigned i = threadIdx.x - kFirst; i < kOtherWords; i += kThreads - kFirst)
    reinterpret_cast<uint64_t*>(&scratch.job)[i] = reinterpret_cast<const uint64_t*>(&job)[i];
}

DYAD_DEVICE Fault check_and_plan(PlannerScratch& scratch, DevicePlan& result) {
  DevicePlannedJob& job = scratch.job;
  Request& request = job.request;
  PairwiseTask& task = scratch.task;
  Binding& binding = scratch.binding;
  for (int i = 0; i < kOperandCount; ++i) request.shape_info[i] = job.carried[i];

  if (const Fault bad = check_request(job.op, request, task)) return bad;
  if (const Fault bad = job.has_device_extras ? read_device_extras(job, job.call.op.params) : Fault{})
    return bad;
  if (task.length() == 0) return {};
  if (const Fault bad = bind_pointers(task, request.data, binding)) return bad;
  for (int input = kX; input <= kY; ++input) {
    const bool is_reversed = job.call.operand[kX].given_as != kX;
    const char* const data = job.call.operand[is_reversed ? 1 - input : input].address();
    if (data != nullptr &&
        overlaps(task.operand[input], task.operand[kZ], distance_between(binding.data[kZ], data),
                 scratch.plan.axes[kX], scratch.plan.axes[kZ]))
      return fault(Cause::Overlap, input);
  }
  make_plan(task, scratch.shared, scratch.plan);
  return make_schedule(job.call, scratch.plan, result.schedule, result.steps);
}

// It is in shared memory. After a fault its schedule has no tiles.
DYAD_DEVICE DevicePlan& device_plan() {
  __shared__ DevicePlan plan;
  return plan;
}

// The whole block calls this.
static __device__ __attribute__((noinline)) void plan_on_device(const DevicePlannedJob& job) {
  auto& scratch = *reinterpret_cast<PlannerScratch*>(shared_memory());
  fetch_arguments(job, scratch);
  __syncthreads();
  if (threadIdx.x == 0) {
    DevicePlan& result = device_plan();
    result.schedule.tiles = 0;
    const Fault bad = check_and_plan(scratch, result);
    if (bad) result.schedule.tiles = 0;
    if (bad && blockIdx.x == 0) record_fault(job.recorder, job.op.id, bad);
  }
  __syncthreads();
}

}  // namespace dyad::detail::gpu
