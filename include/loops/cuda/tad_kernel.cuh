// The kernel for TADs whose offsets are on the device and follow no pattern; see tad_job.h. It is simple and
// slow.
#pragma once

#include <loops/cuda/tad_job.h>
#include <loops/plan/overlap.h>
#include <ops/scalar_op.h>

#include <loops/cuda/launch.cuh>
#include <loops/cuda/packs.cuh>
#include <loops/cuda/record_fault.cuh>

namespace dyad::detail::gpu {

template <class OpType, class X, class Y, class Z, class Extra>
struct CustomElement {
  DYAD_DEVICE static void run(const Step& /*step*/, const Params& params, const char* x, const char* y,
                              char* z) {
    in_global<Z>(z) = static_cast<Z>(OpType::op(static_cast<X>(in_global<Stored<X>>(x)),
                                                static_cast<Y>(in_global<Stored<Y>>(y)),
                                                static_cast<Extra*>(const_cast<void*>(params.user))));
  }
};

// An input may be z itself, cut by the same offsets. Any other overlap would need a copy.
DYAD_DEVICE Fault check_irregular_tads(const TadJob& job, const TadSplit& split, Params& params) {
  const Request& request = job.request.arrays;
  for (const int i : {kX, kY}) {
    const int64_t distance = distance_between(request.data[kZ], request.data[i]);
    const bool is_z = distance == 0 && size_of(split.operand[i].type) == size_of(split.operand[kZ].type) &&
                      split.tads[i].offsets == split.tads[kZ].offsets &&
                      split.tads[i].inner == split.tads[kZ].inner;
    if (!is_z && spans_meet(split.operand[i], split.operand[kZ], distance)) return fault(Cause::Overlap, i);
  }
  params = job.step.params;
  return job.has_device_extras ? read_params(job.op, split.types(), request.extras, params) : Fault{};
}

template <class Element>
__global__ void __launch_bounds__(kThreads) run_irregular_tads(const __grid_constant__ TadJob job) {
  await_earlier_work();
  const Offsets verdict = job.notes->verdict[threadIdx.x];
  if (__syncthreads_or(verdict != Offsets::Regular) == 0) return;
  const bool is_out_of_bounds = __syncthreads_or(verdict == Offsets::OutOfBounds) != 0;

  __shared__ TadSplit split;
  __shared__ Params params;
  bool is_refused = false;
  if (threadIdx.x == 0) {
    split.read(job.request_on_device());  // The first kernel found no fault in this.
    const Fault bad =
        is_out_of_bounds ? fault(Cause::TadOutOfBounds, kZ) : check_irregular_tads(job, split, params);
    is_refused = static_cast<bool>(bad);
    if (blockIdx.x == 0) job.notes->empty_views();
    if (blockIdx.x == 0 && bad) record_fault(job.recorder, job.op.id, bad);
  }
  if (__syncthreads_or(is_refused) != 0) return;

  for (int64_t at = blockIdx.x * kThreads + threadIdx.x; at < split.operand[kZ].length;
       at += gridDim.x * kThreads) {
    const auto element = [&](int i) {
      const int64_t offset = split.tads[i].start_of(at / split.length_of_each()) +
                             split.tads[i].inner.offset_of(at % split.length_of_each());
      return static_cast<const char*>(job.request.arrays.data[i]) + offset * size_of(split.operand[i].type);
    };
    Element::run(job.step, params, element(kX), element(kY), const_cast<char*>(element(kZ)));
  }
}

// This is a TadLauncher.
template <class Element>
int launch_tads(const TadJob& job, cudaStream_t stream) {
  return launch_kernel<run_irregular_tads<Element>>(job, {TadJob::kBlocks, 0, stream});
}

}  // namespace dyad::detail::gpu
