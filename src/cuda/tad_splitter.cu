// The first of the three launches that loops/cuda/tad_job.h describes.
#include <loops/cuda/tad_kernel.cuh>

#include "cuda/tads.h"

namespace dyad::detail::gpu {
namespace {

// A thread checks this many neighbouring offsets at a time, which share a load and a division.
constexpr int64_t kOffsetsAtOnce = 4;

// A request whose shape infos and axes are in shared memory.
struct FetchedRequest {
  TadRequest request;
  int64_t info[TadJob::kInfos][kMaxShapeInfoWords];
  int dimension[kMaxRank];

  // The whole block calls this, once `request` is set. A warp takes each part, so that their loads overlap.
  DYAD_DEVICE void fetch() {
    const int part = static_cast<int>(threadIdx.x / kWarp);
    if (part < TadJob::kInfos) {
      const int64_t*& given = TadJob::info_in(request, part);
      if (given != nullptr) move_to(info[part], given, words_read(given[0]));
    } else if (part == TadJob::kInfos && reads_axes(request) && request.dimension != nullptr) {
      move_to(dimension, request.dimension, request.dimension_length);
    }
  }

 private:
  template <class T>
  DYAD_DEVICE static void move_to(T* copy, const T*& given, int count) {
    for (int i = static_cast<int>(threadIdx.x % kWarp); i < count; i += kWarp) copy[i] = given[i];
    __syncwarp();
    if (threadIdx.x % kWarp == 0) given = copy;
  }
};

__global__ void __launch_bounds__(kThreads) split_tads(const __grid_constant__ TadJob job) {
  __shared__ FetchedRequest fetched;
  if (threadIdx.x == 0) fetched.request = job.request_on_device();
  __syncthreads();
  await_earlier_work();
  fetched.fetch();
  __syncthreads();

  __shared__ TadSplit split;
  bool has_work = false;
  if (threadIdx.x == 0) {
    const Fault bad = split.read(fetched.request);
    has_work = !bad && split.count() > 0;
    if (blockIdx.x == 0 && bad) record_fault(job.recorder, job.op.id, bad);
    if (blockIdx.x == 0 && !has_work) job.notes->empty_views();
  }
  has_work = __syncthreads_or(has_work) != 0;
  if (has_work && blockIdx.x == 0 && threadIdx.x < kOperandCount)
    write_view(split.tads[threadIdx.x].outer, split.tads[threadIdx.x].inner, job.notes->view[threadIdx.x]);
  if (gridDim.x == 1) return;  // The call has no offsets.

  Offsets worst = Offsets::Regular;
  for (int64_t tad = (blockIdx.x * kThreads + threadIdx.x) * kOffsetsAtOnce; has_work && tad < split.count();
       tad += gridDim.x * kThreads * kOffsetsAtOnce)
    worst = worse(worst, split.check_offsets(tad, smaller(tad + kOffsetsAtOnce, split.count())));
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
