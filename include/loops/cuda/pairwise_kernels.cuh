// The two kernels, for any Compute: the tables' ops on one type, or a caller's own OpType.
//
// A block stages a tile of x and y in shared memory, whatever their layouts, and adapts them to z's order
// and the op's type. Every switch is taken once a tile, outside the loops. Compute provides:
//   run(schedule, operands)    convert_input(port, count)    convert_result(schedule, count)
//   kInputSizes and kResultSizes: the sizes of the elements in memory, as visit_size takes them
//   kBlocks: how many of a planned launch's should fit on a multiprocessor
#pragma once

#include <cuda_runtime.h>

#include <loops/cuda/adapt.cuh>
#include <loops/cuda/device_planner.cuh>
#include <loops/cuda/op_loop.cuh>
#include <loops/cuda/staging.cuh>
#include <loops/cuda/writing.cuh>

namespace dyad::detail::gpu {

template <class Compute>
DYAD_DEVICE void adapt_input(const Schedule& schedule, const OperandLayout& port, const TileShape& shape) {
  if (port.layout == LayoutClass::Transposed) {
    visit_size<Compute::kInputSizes>(
        port, [&]<class T>(T) { transpose_tile<T>(buffer_of(port), shape, schedule.log2_cells); });
    if (port.converts) __syncthreads();
  }
  if (port.converts)
    Compute::convert_input(port, port.layout == LayoutClass::Constant ? kMaxPack : shape.end());
}

template <class Compute>
DYAD_DEVICE void run_tile(const Schedule& schedule, const AxisWithDivisor* steps, unsigned index) {
  const OperandLayout* port = schedule.port;
  const auto this_tile = [&] { return Tile(schedule, steps, opaque(index)); };
  if (const Tile first = this_tile(); schedule.has_aligned_tiles && first.is_whole(schedule)) {
    stage_aligned_tile<Compute::kInputSizes>(schedule, steps, port[kX], first);
    stage_aligned_tile<Compute::kInputSizes>(schedule, steps, port[kY], first);
  } else {
    stage_input<Compute::kInputSizes>(schedule, steps, port[kX], first);
    stage_input<Compute::kInputSizes>(schedule, steps, port[kY], this_tile());
  }
  const Tile tile = this_tile();

  const auto mask = [&](int input) { return port[input].layout == LayoutClass::Constant ? 0 : ~0U; };
  Operands operands{tile.shape, buffer_of(port[kX]), buffer_of(port[kY]), mask(kX), mask(kY), nullptr, 0};
  try_direct_store(schedule, steps, tile, operands);
  await_copies();
  if (schedule.adapts) {
    adapt_input<Compute>(schedule, port[kX], tile.shape);
    adapt_input<Compute>(schedule, port[kY], tile.shape);
    __syncthreads();
  }
  Compute::run(schedule, operands);
  if (operands.z != nullptr) return;

  __syncthreads();
  if (port[kZ].converts) {
    Compute::convert_result(schedule, tile.shape.end());
    __syncthreads();
  }
  write_results<Compute::kResultSizes>(schedule, steps, port[kZ], this_tile());
}

template <class Compute>
__global__ void __launch_bounds__(kThreads, Compute::kBlocks)
    run_planned(const __grid_constant__ PlannedJob job) {
  run_tile<Compute>(job.schedule, job.steps, blockIdx.x);
}

template <class Compute>
__global__ void __launch_bounds__(kThreads, kDevicePlannedBlocks)
    run_device_planned(const __grid_constant__ DevicePlannedJob job) {
  __shared__ DevicePlan plan;
  plan_on_device(job, shared_memory(), plan);
  __shared__ unsigned next_index;
#pragma unroll 1
  for (unsigned index = blockIdx.x; index < plan.schedule.tiles; index = next_index) {
    // Every tile draws once, so the last draw wraps the counter back to 0.
    const bool draws = threadIdx.x == 0 && job.tile_counter != nullptr;
    const unsigned turn =
        draws ? atomicInc(job.tile_counter, static_cast<unsigned>(plan.schedule.tiles) - 1) : index;
    run_tile<Compute>(plan.schedule, plan.steps, index);
    if (threadIdx.x == 0) next_index = gridDim.x + turn;
    __syncthreads();
  }
}

template <class Job>
int launch_job(void (*kernel)(Job), const Job& job, const Launch& launch) {
  void* arguments[] = {const_cast<Job*>(&job)};
  return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), launch.blocks, kThreads, arguments,
                          launch.shared_bytes, launch.stream);
}

template <class Compute>
int launch_planned(const PlannedJob& job, const Launch& launch) {
  return launch_job(run_planned<Compute>, job, launch);
}

template <class Compute>
int launch_device_planned(const DevicePlannedJob& job, const Launch& launch) {
  return launch_job(run_device_planned<Compute>, job, launch);
}

template <class Compute>
const GpuKernels& kernels_for() {
  static constexpr GpuKernels kKernels{launch_planned<Compute>, launch_device_planned<Compute>};
  return kKernels;
}

}  // namespace dyad::detail::gpu
