// What a kernel does with a call that it has no plan for. One thread of each block checks the call with the
// host's own code, which takes some microseconds. The block then cuts it into tiles, or walks it.
#pragma once

#include <loops/cuda/job.h>

#include <loops/cuda/compute.cuh>
#include <loops/cuda/start.cuh>
#include <loops/cuda/tile.cuh>

namespace dyad::detail::gpu {

static __device__ __attribute__((noinline)) void record_fault(FaultRecorder recorder, OpId op, Fault fault) {
  for (int i = 0; i < FaultLog::kSize; ++i) {
    FaultLog::Entry& entry = recorder.log->entry[i];
    const auto owner =
        i + 1 < FaultLog::kSize ? recorder.owner : FaultLog::kAnyStream;  // so that none is lost
    const auto previous = atomicCAS(&entry.owner, FaultLog::kFree, owner);
    if (previous == owner) return;
    if (previous != FaultLog::kFree) continue;
    entry.fault = fault;
    entry.op = op;
    __threadfence();
    entry.complete = true;
    __threadfence_system();
    *recorder.has_news = true;
    return;
  }
}

DYAD_DEVICE CheckedCall& checked_call() { return *reinterpret_cast<CheckedCall*>(shared_memory()); }

static __device__ __attribute__((noinline)) Fault read_device_extras(const UncheckedCall& call,
                                                                     Params& params) {
  const DType* const stated = call.request.stated;
  return read_params(call.op, {stated[kX], stated[kY], stated[kZ]}, call.request.extras, params);
}

// Between them, any kBlocks neighbouring threads see every verdict on a call's TAD offsets.
DYAD_DEVICE Offsets some_verdict(const UncheckedCall& call) {
  return call.tads == nullptr ? Offsets::Regular : call.tads->verdict[threadIdx.x % TadNotes::kBlocks];
}

// Gives the worst of the verdicts that the block's threads have.
DYAD_DEVICE Offsets worst_in_block(Offsets verdict) {
  if (__syncthreads_or(verdict == Offsets::OutOfBounds) != 0) return Offsets::OutOfBounds;
  return __syncthreads_or(verdict == Offsets::Irregular) != 0 ? Offsets::Irregular : Offsets::Regular;
}

// This and walk_elements are functions of their own, so that a call with a plan pays for none of their
// registers. The whole block calls this, which fills checked_call() in. It returns whether there is anything
// to compute.
template <class Compute, class Job>
__device__ __attribute__((noinline)) bool check_in_block(const Job& job) {
  CheckedCall& checked = checked_call();
  UncheckedCall& call = checked.call;
  fetch_lists(job.lists, checked.list, blockIdx.x == 0);
  if (threadIdx.x < sizeof call / sizeof(uint32_t))
    reinterpret_cast<uint32_t*>(&call)[threadIdx.x] =
        reinterpret_cast<const uint32_t*>(&job.call)[threadIdx.x];
  const Offsets verdict = worst_in_block(some_verdict(job.call));

  Fault bad;
  if (threadIdx.x == 0) {
    checked.irregular = verdict == Offsets::Irregular ? &call.tads->irregular : nullptr;
    for (int i = 0; i < kOperandCount; ++i) call.request.shape_info[i] = checked.list[i];
    bad = verdict == Offsets::OutOfBounds ? fault(Cause::TadOutOfBounds, kZ)
                                          : check_arrays(call, checked.irregular, checked.task, checked.plan);
    if constexpr (Compute::kTakesExtras) {
      if (!bad && call.has_device_extras) bad = read_device_extras(call, call.kernel.op.params);
    }
    if (bad && blockIdx.x == 0) record_fault(call.recorder, call.op.id, bad);
  }
  return __syncthreads_or(threadIdx.x == 0 && !bad && checked.task.length() > 0) != 0;
}

// The operand's element that pairs with this one of z's, counted in C order.
static __device__ __attribute__((noinline)) char* element_at(const KernelOperand& operand, int64_t position) {
  const CheckedCall& checked = checked_call();
  char* address = operand.address();
  if (const IrregularTads* tads = checked.irregular;
      tads != nullptr && tads->offsets[operand.given_as] != nullptr) {
    address += tads->offsets[operand.given_as][position / tads->length_of_each] << operand.log2_size;
    position %= tads->length_of_each;
  }
  const OperandAxes& axes = checked.plan.axes[operand.given_as];
#pragma unroll 1
  for (int i = 0; i + 1 < axes.rank; position /= axes.axis[i++].extent)
    address += position % axes.axis[i].extent * axes.axis[i].stride;
  return address + position * axes.axis[axes.rank - 1].stride;
}

// Runs checked_call() an element at a time. It is slow, but takes any call on any grid, in little code.
template <class Compute, OpSet kSet>
__device__ __attribute__((noinline)) void walk_elements(unsigned blocks) {
  const CheckedCall& checked = checked_call();
  const KernelCall& call = checked.call.kernel;
  const auto load = [](const KernelOperand& input, int64_t position) {
    Chunk chunk = repeat(input.data);
    if (input.access == Access::ByValue) return chunk;
    const char* const element = element_at(input, position);
    visit_size<Compute::kInputSizes>(input, [&]<class T>(T) { chunk = repeat(in_global<T>(element)); });
    return converted<Compute, true>(input, chunk);
  };
#pragma unroll 1
  for (int64_t at = blockIdx.x * kThreads + threadIdx.x; at < checked.plan.length; at += blocks * kThreads) {
    const KernelOperand& z = call.operand[kZ];
    const Chunk zs = converted<Compute, false>(
        z, apply<Compute, kSet>(call.op, load(call.operand[kX], at), load(call.operand[kY], at), 1));
    char* const element = element_at(z, at);
    visit_size<Compute::kResultSizes>(z, [&]<class T>(T) { store_chunk<sizeof(T)>(element, zs); });
  }
}

template <class Compute, OpSet kSet>
__device__ __attribute__((noinline)) void run_after_wrong_guess(const GuessedJob& job) {
  if (blockIdx.x < kMostWalkingBlocks && check_in_block<Compute>(job))
    walk_elements<Compute, kSet>(min(gridDim.x, kMostWalkingBlocks));
}

}  // namespace dyad::detail::gpu
