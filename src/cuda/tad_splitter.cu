// The first of the three launches that loops/cuda/tad_job.h describes.
#include <loops/cuda/tad_kernel.cuh>

#include "cuda/tads.h"

namespace dyad::detail::gpu {
namespace {

__global__ void __launch_bounds__(kThreads) split_tads(const __grid_constant__ TadJob job) {
  await_earlier_work();
  __shared__ TadSplit split;
  bool has_work = false;
  if (threadIdx.x == 0) {
    const Fault bad = job.read(split);
    has_work = !bad && split.count() > 0;
    if (blockIdx.x == 0 && bad) record_fault(job.recorder, job.op.id, bad);
    if (blockIdx.x == 0 && !has_work) job.notes->empty_views();
  }
  has_work = __syncthreads_or(has_work) != 0;
  if (has_work && blockIdx.x == 0 && threadIdx.x < kOperandCount)
    write_view(split.tads[threadIdx.x].outer, split.tads[threadIdx.x].inner, job.notes->view[threadIdx.x]);
  if (gridDim.x == 1) return;  // The call has no offsets.

  Offsets worst = Offsets::Regular;
  for (int64_t tad = blockIdx.x * kThreads + threadIdx.x; has_work && tad < split.count();
       tad += gridDim.x * kThreads)
    worst = worse(worst, split.check_offsets(tad, tad + 1));
  const bool is_irregular = __syncthreads_or(worst != Offsets::Regular) != 0;
  const bool is_out_of_bounds = __syncthreads_or(worst == Offsets::OutOfBounds) != 0;
  if (threadIdx.x == 0)
    job.notes->verdict[blockIdx.x] = is_out_of_bounds ? Offsets::OutOfBounds
                                     : is_irregular   ? Offsets::Irregular
                                                      : Offsets::Regular;
}

}  // namespace

int launch_tad_splitter(const TadJob& job, bool has_offsets, cudaStream_t stream) {
  return launch_kernel<split_tads>(job, {has_offsets ? TadJob::kBlocks : 1, 0, stream});
}

int load_tad_splitter() { return load_kernels<split_tads>(); }

}  // namespace dyad::detail::gpu
