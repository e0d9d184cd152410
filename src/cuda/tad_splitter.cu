// The first of the two launches that tad_job.h describes.
#include <loops/cuda/unchecked.cuh>

#include "cuda/tad_job.h"

namespace dyad::detail::gpu {
namespace {

// A thread checks this many neighbouring offsets at a time, which share a load and a division.
constexpr int64_t kOffsetsAtOnce = 4;

// Each of these two fills in what `split` needs to check the offsets. The first block also writes the notes.

DYAD_DEVICE void take_guess(const TadJob& job, TadSplit& split) {
  const unsigned operand = threadIdx.x / kWarp;
  if (operand >= kOperandCount) return;
  if (threadIdx.x % kWarp == 0) {
    const int64_t* const view = job.lists.known(kFirstViewList + operand);
    Tads& tads = split.tads[operand];
    tads.outer.clear();
    for (int axis = 1; axis <= job.tads[operand].outer_rank; ++axis)
      tads.outer.add(view[axis], view[view[0] + axis]);
    tads.offsets = job.irregular.offsets[operand];
    tads.lowest = job.tads[operand].lowest;
    tads.highest = job.tads[operand].highest;
    split.operand[operand].length = 1;  // It is not empty.
  }
  if (blockIdx.x == 0) copy_list(job.lists, kFirstViewList + operand, job.notes->view[operand], false);
  if (blockIdx.x == 0 && threadIdx.x == 0) job.notes->irregular = job.irregular;
}

__device__ __attribute__((noinline)) void read_lists(const TadJob& job, TadSplit& split) {
  __shared__ int64_t fetched[kFirstViewList][kMaxShapeInfoWords];
  fetch_lists(job.lists, fetched, blockIdx.x == 0);
  __syncthreads();
  if (threadIdx.x != 0) return;
  TadRequest request = job.request;
  for_each_list(request,
                [&]<class T>(int i, const T*& list) { list = reinterpret_cast<const T*>(fetched[i]); });
  const Fault bad = split.read(request);
  if (bad) split.operand[kZ].length = 0;
  if (blockIdx.x != 0) return;

  if (bad) record_fault(job.recorder, job.op, bad);
  if (split.count() > 0) job.notes->irregular = as_irregular(split, request.arrays);
  for (int i = 0; i < kOperandCount; ++i) {
    Tads& tads = split.tads[i];
    if (split.count() == 0) {  // Empty views leave the next kernel nothing to do.
      tads.outer.clear();
      tads.inner.clear();
      tads.inner.add(0, 0);
    }
    write_view(tads.outer, tads.inner, job.notes->view[i]);
  }
}

__global__ void __launch_bounds__(kThreads) split_tads(const __grid_constant__ TadJob job) {
  __shared__ TadSplit split;
  await_and_confirm(job.lists) && job.is_guessed ? take_guess(job, split) : read_lists(job, split);
  __syncthreads();

  const bool has_offsets = job.request.input.offsets != nullptr || job.request.z.offsets != nullptr;
  const int64_t count = has_offsets ? split.count() : 0;
  Offsets worst = Offsets::Regular;
  for (int64_t tad = (blockIdx.x * kThreads + threadIdx.x) * kOffsetsAtOnce; tad < count;
       tad += gridDim.x * kThreads * kOffsetsAtOnce)
    worst = worse(worst, split.check_offsets(tad, min(tad + kOffsetsAtOnce, count)));
  worst = worst_in_block(worst);
  if (threadIdx.x == 0) job.notes->verdict[blockIdx.x] = worst;
}

}  // namespace

const KernelLoader kTadSplitter = handle_of<split_tads>;

}  // namespace dyad::detail::gpu
