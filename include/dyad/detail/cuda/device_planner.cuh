// Checks and plans inside the kernel, when the host cannot see the shape infos or extras. Every block
// does so for itself, so a call needs no memory of its own and no second launch.
#pragma once

#include <dyad/detail/cuda/job.h>
#include <dyad/detail/overlap.h>

#include <dyad/detail/cuda/tile.cuh>

namespace dyad::detail::gpu {

struct DevicePlan {
  Schedule schedule;
  FastStep steps[kOperandCount * kMaxRank];
};

// It borrows the shared memory that the tiles use afterwards.
struct PlannerScratch {
  int64_t shape_info[kOperandCount][kMaxShapeInfoWords];
  Request request;
  Call call;
  Plan plan;
  Grid grid;
};

static __device__ __attribute__((noinline)) void record_fault(const DeferredJob& job, Fault fault) {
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
DYAD_DEVICE void fetch_shape_infos(const DeferredJob& job, PlannerScratch& scratch) {
  constexpr int kWarp = 32;
  const unsigned operand = threadIdx.x / kWarp;
  if (operand >= kOperandCount) return;
  const int64_t* info = job.request.shape_info[operand];
  if (info == nullptr) info = job.shape_info[operand];
  const int words = words_read(info[0]);
  for (int i = static_cast<int>(threadIdx.x) % kWarp; i < words; i += kWarp)
    scratch.shape_info[operand][i] = info[i];
}

DYAD_DEVICE Fault check_and_plan(const DeferredJob& job, PlannerScratch& scratch, DevicePlan& result) {
  Request& request = scratch.request;
  Call& call = scratch.call;
  request = job.request;
  for (int i = 0; i < kOperandCount; ++i) request.shape_info[i] = scratch.shape_info[i];
  if (job.has_host_extras) request.extra = job.extras;

  if (const Fault bad = check_operands(request, job.op, call)) return bad;
  if (const Fault bad = check_extras(request, call)) return bad;
  if (call.array[kZ].length == 0) return {};
  for (int input = kX; input <= kY; ++input) {
    if (call.reads(input) &&
        overlaps(call.array[input], call.array[kZ], scratch.plan.walk[kX], scratch.plan.walk[kZ])) {
      return fault(Cause::Overlap, input);
    }
  }
  make_plan(call, scratch.grid, scratch.plan);
  if (const Fault bad = make_schedule(call, scratch.plan, result.schedule, result.steps)) return bad;
  pass_by_value(call, job.values, result.schedule);
  return {};
}

// After a fault the schedule has no tiles.
DYAD_DEVICE void plan_on_device(const DeferredJob& job, char* shared, DevicePlan& result) {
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
