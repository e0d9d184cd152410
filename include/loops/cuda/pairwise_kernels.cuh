// The pairwise kernels, for any Compute: the catalogue's ops on one type, or a caller's own OpType.
//
// Compute provides:
//   X, Y, Z, kPack                   what the op takes and usually gives, and how many elements at once
//   kInputSizes, kResultSizes        of the elements in memory, as visit_size takes them
//   kHasLightOps, kNeedsRegisters    the second, if it would spill under the usual limits
//   apply<kSet>(op, xs, ys, count)   a pack's results; its elements from `count` on are leftovers
//   visit_op<kSet>(choice, params, xs, ys, visitor)
//       calls visitor(Z{}, function), where Z has a result's size and function(xs, ys, count) is as apply. It
//       reads its own xs and ys only where they are constant.
//   kConverts                        whether an operand can have another type than the op's; if so, also:
//       convert_input, convert_result            for a pack in registers
//       convert_input_tile, convert_result_tile  for a tile in shared memory
#pragma once

#include <loops/cuda/device_planner.cuh>
#include <loops/cuda/direct/planner.cuh>
#include <loops/cuda/direct/run.cuh>
#include <loops/cuda/launch.cuh>
#include <loops/cuda/op_loop.cuh>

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

constexpr int direct_blocks(OpSet set, size_t element_size) {
  if (set == OpSet::Heavy) return kHeavyBlocks;
  return element_size == sizeof(uint32_t) ? kLight32BitBlocks : kLightBlocks;
}

// The usual kernel. Data goes straight from global memory to registers, and each thread has one pack.
template <class Compute, OpSet kSet, int kBlocks = direct_blocks(kSet, sizeof(typename Compute::X))>
__global__ void __launch_bounds__(kThreads, blocks_to_fit<Compute>(kBlocks))
    direct_kernel(const __grid_constant__ DirectPlan plan) {
  const unsigned position = (blockIdx.x * kThreads + threadIdx.x) * Compute::kPack;
  if (position < plan.length) run_pack<Compute, kSet>(plan, position, [] { await_earlier_work(); });
}

// Each block passes one tile through shared memory. It takes any layout, and keeps more bytes in flight for
// each thread.
template <class Compute>
__global__ void __launch_bounds__(kThreads, blocks_to_fit<Compute>(kStagedBlocks))
    staged_kernel(const __grid_constant__ StagedJob job) {
  await_earlier_work();
  run_tile<Compute, true>(job.schedule, job.steps, blockIdx.x);
}

// This is a function of its own so that a direct plan pays for none of its registers.
template <class Compute>
__device__ __attribute__((noinline)) void schedule_and_run_tiles(const DevicePlannedJob& job) {
  plan_on_device(job);
  const DevicePlan& plan = device_plan();
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < plan.schedule.tiles; tile += gridDim.x) {
    run_tile<Compute, false>(plan.schedule, plan.steps, tile);
    __syncthreads();
  }
}

// For shape infos or extras on the device. The host cannot size the grid, so it is fixed and its threads
// loop. Every block plans for itself, so a call needs no memory of its own and no second launch.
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
    if (threadIdx.x == kWarp) plan.op = job.call.op;
    await_earlier_work();
    if (threadIdx.x == kWarp && job.has_device_extras) goes_direct = !read_device_extras(job, plan.op.params);
  }
  if (__syncthreads_and(goes_direct) == 0) return schedule_and_run_tiles<Compute>(job);

  const unsigned grid = gridDim.x * kThreads * Compute::kPack;
  unsigned position = (blockIdx.x * kThreads + threadIdx.x) * Compute::kPack;
  if constexpr (Compute::kHasLightOps) {
    if (job.call.op.set == OpSet::Light) {
#pragma unroll 1
      for (; position < plan.length; position += 2 * grid)
        run_two_packs<Compute>(plan, position, position + grid);
      return;
    }
  }
#pragma unroll 1
  for (; position < plan.length; position += grid) run_pack<Compute, OpSet::Heavy>(plan, position, [] {});
}

// A caller's own OpType counts as heavy.
template <class Compute>
const GpuKernels& kernels_for() {
  static constexpr GpuKernels kKernels{launch_kernel<direct_kernel<Compute, OpSet::Heavy>, DirectPlan>,
                                       launch_kernel<staged_kernel<Compute>, StagedJob>,
                                       launch_kernel<device_planned_kernel<Compute>, DevicePlannedJob>,
                                       load_kernels<direct_kernel<Compute, OpSet::Heavy>,
                                                    staged_kernel<Compute>, device_planned_kernel<Compute>>};
  return kKernels;
}

}  // namespace dyad::detail::gpu
