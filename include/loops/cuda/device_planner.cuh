// Checks and plans inside the kernel, when the host cannot see the shape infos or extras. Every block
// does so for itself, so a call needs no memory of its own and no second launch.
#pragma once

#include <loops/cuda/job.h>
#include <loops/plan/check.h>
#include <loops/plan/overlap.h>

#include <loops/cuda/tile.cuh>

namespace dyad::detail::gpu {

struct DevicePlan {
  Schedule schedule;
  AxisWithDivisor steps[kOperandCount * kMaxRank];
};

// It borrows the shared memory that the tiles use afterwards.
struct PlannerScratch {
  int64_t shape_info[kOperandCount][kMaxShapeInfoWords];
  Request request;
  PairwiseTask task;
  Binding binding;
  Plan plan;
  SharedAxes shared;
};

static __device__ __attribute__((noinline)) void record_fault(const DevicePlannedJob& job, Fault fault) {
  for (int i = 0; i < FaultLog::kSize; ++i) {
    FaultLog::Entry& entry = job.log->entry[i];
    const auto owner = i + 1 < FaultLog::kSize ? job.owner : FaultLog::kAnyStream;  // so that none is lost
    const auto previous = atomicCAS(&entry.owner, FaultLog::kFree, owner);
    if (previous == owner) return;
    if (previous != FaultLog::kFree) continue;
    entry.fault = fault;
    entry.op = job.op.id;
    __threadfence();
    entry.complete = true;
    return;
  }
}

// A warp for each operand, so that the loads overlap.
DYAD_DEVICE void fetch_shape_infos(const DevicePlannedJob& job, PlannerScratch& scratch) {
  constexpr int kWarp = 32;
  const unsigned operand = threadIdx.x / kWarp;
  if (operand >= kOperandCount) return;
  const int64_t* info = job.request.shape_info[operand];
  if (info == nullptr) info = job.shape_info[operand];
  const int words = words_read(info[0]);
  for (int i = static_cast<int>(threadIdx.x) % kWarp; i < words; i += kWarp)
    scratch.shape_info[operand][i] = info[i];
}

DYAD_DEVICE Fault check_and_plan(const DevicePlannedJob& job, PlannerScratch& scratch, DevicePlan& result) {
  Request& request = scratch.request;
  PairwiseTask& task = scratch.task;
  Binding& binding = scratch.binding;
  request = job.request;
  for (int i = 0; i < kOperandCount; ++i) request.shape_info[i] = scratch.shape_info[i];
  if (job.has_host_extras) request.extras.values = job.extras;
  for (int input = kX; input <= kY; ++input) {
    if (job.values.is_set[input]) request.data[input] = &job.values.bits[input];  // This passes the checks.
  }

  if (const Fault bad = check_request(job.op, request, task)) return bad;
  if (const Fault bad = read_params(job.op, task.types(), request.extras, task.step[0].params)) return bad;
  if (task.length() == 0) return {};
  if (const Fault bad = bind_pointers(task, request.data, binding)) return bad;
  for (int input = kX; input <= kY; ++input) {
    if (job.values.is_set[input]) {
      binding.data[input] = nullptr;
      binding.value[input] = job.values.bits[input];
    }
    const int64_t distance = distance_between(binding.data[kZ], binding.data[input]);
    if (binding.data[input] != nullptr && overlaps(task.operand[input], task.operand[kZ], distance,
                                                   scratch.plan.axes[kX], scratch.plan.axes[kZ]))
      return fault(Cause::Overlap, input);
  }
  make_plan(task, scratch.shared, scratch.plan);
  return make_schedule(task, scratch.plan, binding, result.schedule, result.steps);
}

// After a fault the schedule has no tiles.
DYAD_DEVICE void plan_on_device(const DevicePlannedJob& job, char* shared, DevicePlan& result) {
  auto& scratch = *reinterpret_cast<PlannerScratch*>(shared);
  fetch_shape_infos(job, scratch);
  __syncthreads();
  if (threadIdx.x == 0) {
    result.schedule.tiles = 0;
    const Fault bad = check_and_plan(job, scratch, result);
    if (bad) result.schedule.tiles = 0;
    if (bad && blockIdx.x == 0) record_fault(job, bad);
  }
  __syncthreads();
}

}  // namespace dyad::detail::gpu
