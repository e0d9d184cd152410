// The pairwise kernels, for any Compute; see compute.cuh.
#pragma once

#include <loops/cuda/direct/planner.cuh>
#include <loops/cuda/direct/run.cuh>
#include <loops/cuda/op_loop.cuh>
#include <loops/cuda/unchecked.cuh>

namespace dyad::detail::gpu {

// Four blocks leave each thread 64 registers, and are all that sm_75 has room for. Most later cards have room
// for six.
template <class Compute>
constexpr int blocks_to_fit(int wanted) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  constexpr int kMost = 8;
#elif __CUDA_ARCH__ > 800
  constexpr int kMost = 6;
#else
  constexpr int kMost = 4;
#endif
  return Compute::kNeedsRegisters ? 4 : smaller(wanted, kMost);
}

// The usual kernel. Data goes straight from global memory to registers.
template <class Compute, OpSet kSet>
__global__ void __launch_bounds__(kThreads, blocks_to_fit<Compute>(Compute::template kBlocks<kSet>))
    direct_kernel(const __grid_constant__ DirectPlan plan) {
  run_packs<Compute, kSet, kSet == OpSet::Heavy, kSet == OpSet::Heavy>(plan, [](bool has_pack) {
    if (has_pack) await_earlier_work();
    return has_pack;
  });
}

// The same, for a plan that the host made from a guess; see lists.h.
template <class Compute, OpSet kSet>
__global__ void __launch_bounds__(kThreads, blocks_to_fit<Compute>(Compute::template kBlocks<kSet>))
    guessed_kernel(const __grid_constant__ GuessedJob job) {
  constexpr bool kLoops = kSet == OpSet::Heavy || Compute::kPack <= kLongestLoopingPack;
  run_packs<Compute, kSet, kLoops, kSet == OpSet::Heavy || !kLoops>(job.plan, [&](bool has_pack) {
    if (await_and_confirm(job.lists)) return has_pack;
    run_after_wrong_guess<Compute, kSet>(job);
    asm volatile("exit;");  // With a way back from that call, the usual path would spill.
    __builtin_unreachable();
  });
}

// Each block passes one tile through shared memory. It takes any layout, and keeps more bytes in flight for
// each thread. It leaves a wrong guess to the next launch, since a call from here would make its loops spill.
template <class Compute>
__global__ void __launch_bounds__(kThreads, blocks_to_fit<Compute>(kStagedBlocks))
    staged_kernel(const __grid_constant__ StagedJob job) {
  if (!job.is_guessed) await_earlier_work();
  if (!job.is_guessed || await_and_confirm(job.lists))
    run_tile<Compute, true>(job.schedule, job.steps, blockIdx.x);
}

// One thread cuts the call into tiles, which then take the shared memory of checked_call(). This is a
// function of its own so that a direct plan pays for none of its registers.
template <class Compute>
__device__ __attribute__((noinline)) void run_checked_tiles() {
  __shared__ Schedule schedule;
  __shared__ AxisWithDivisor steps[kOperandCount * kMaxRank];
  if (CheckedCall& checked = checked_call(); threadIdx.x == 0) {
    improve_order(*reinterpret_cast<SharedAxes*>(&checked + 1), checked.plan);
    if (const Fault bad = make_schedule(checked.call.kernel, checked.plan, schedule, steps)) {
      schedule.tiles = 0;
      if (blockIdx.x == 0) record_fault(checked.call.recorder, checked.call.op.id, bad);
    }
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < schedule.tiles; tile += gridDim.x) {
    run_tile<Compute, false>(schedule, steps, tile);
    __syncthreads();
  }
}

// For shape infos or extras on the device that the host has no guess at. It cannot size the grid, so that is
// fixed and its threads loop. Every block plans for itself, so a call needs no memory of its own and no
// second launch.
template <class Compute>
__global__ void __launch_bounds__(kThreads, kDevicePlannedBlocks)
    device_planned_kernel(const __grid_constant__ DevicePlannedJob job) {
  __shared__ DirectPlan plan;
  bool goes_direct = true;
  if (threadIdx.x < kWarp) {
    WarpPlanner planner(job, plan);
    await_earlier_work();
    goes_direct = planner.make_plan<Compute::kPack>();
  } else {
    if (threadIdx.x == kWarp) plan.op = job.call.kernel.op;
    if (threadIdx.x == kWarp) plan.lookahead = gridDim.x * kThreads * Compute::kPack;
    await_earlier_work();
    goes_direct = some_verdict(job.call) == Offsets::Regular;
    if (threadIdx.x == kWarp && job.call.has_device_extras)
      goes_direct &= !read_device_extras(job.call, plan.op.params);
  }
  if (__syncthreads_and(goes_direct) == 0) {
    if (!check_in_block<Compute>(job)) return;
    return checked_call().irregular != nullptr ? walk_elements<Compute, OpSet::All>(gridDim.x)
                                               : run_checked_tiles<Compute>();
  }
  // The last block is the likeliest to have time for the host's copies.
  if (blockIdx.x == gridDim.x - 1 && job.call.recorder.is_outside_graph())
    fetch_lists(job.lists, checked_call().list, true);
  const auto may_load = [](bool has_pack) { return has_pack; };
  if (Compute::kIsCatalogue && job.call.kernel.op.set == OpSet::Light)
    return run_packs<Compute, OpSet::Light, true, true>(plan, may_load);
  run_packs<Compute, OpSet::Heavy, true, true>(plan, may_load);
}

// The direct kernels may have a narrower Compute than the others.
template <class Compute, OpSet kSet, class DirectCompute = Compute>
inline constexpr GpuKernels kKernelsFor{
    handle_of<direct_kernel<DirectCompute, kSet>>, handle_of<guessed_kernel<DirectCompute, kSet>>,
    handle_of<staged_kernel<Compute>>, handle_of<device_planned_kernel<Compute>>};

}  // namespace dyad::detail::gpu
