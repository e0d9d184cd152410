// The kernel that runs fused programs and batches. This file is compiled once for each DYAD_WORD_BITS.
#include <loops/cuda/launch.cuh>

#include "cuda/interpreter/common.cuh"
#include "cuda/interpreter/generic.cuh"
#include "cuda/interpreter/plain_share.cuh"
#include "cuda/interpreter/share.cuh"

namespace dyad::detail::gpu {
namespace {

using Word = UnsignedOfSize<DYAD_WORD_BITS / 8>;

constexpr int kBlocks = 4;  // on a multiprocessor, which leaves each thread 64 registers

DYAD_DEVICE void interpret(const Script& script, const auto& share) {
  // No lanes are live across a generic step's call, so none need spill.
  for (const Instruction* next = script[script.instructions];; ++next) {
    Lanes<Word> a{};
#pragma unroll 1
    for (; next->code < Opcode::Generic; ++next) run_common(script, share, *next, a);
    if (next->code == Opcode::Finish)
      return share.write(script[script.terminals][script.terminals.count - 1], a);
    run_generic_step<Word>(script, next->operation, share.inside());
  }
}

// Apart, so that a plain tile pays for none of its spills.
__device__ __attribute__((noinline)) void interpret_any_tile(const Script& script) {
  if (script.stages_inputs) stage_inputs<Word>(script);
  interpret(script, Share<Word>(script));
}

__global__ void __launch_bounds__(kThreads, kBlocks) run_script(const __grid_constant__ Script script) {
  if (blockIdx.x < script.plain_tiles) return interpret(script, PlainShare<Word>(script));
  interpret_any_tile(script);
}

}  // namespace

template <>
int launch_script<Word>(const Script& script, const Launch& launch, int most_shared_bytes) {
  if (most_shared_bytes > 0) {
    const cudaError_t error =
        cudaFuncSetAttribute(reinterpret_cast<const void*>(run_script),
                             cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_bytes);
    if (error != cudaSuccess) return error;
  }
  void* arguments[] = {const_cast<Script*>(&script)};
  return cudaLaunchKernel(run_script, launch.blocks, kThreads, arguments, launch.shared_bytes, launch.stream);
}

template <>
int load_interpreter<Word>() {
  return load_kernels<run_script>();
}

#if DYAD_WORD_BITS == 32
namespace {

__global__ void upload_steps(const __grid_constant__ Script script, AxisWithDivisor* to) {
  for (unsigned i = threadIdx.x; i < script.steps.count; i += kThreads) to[i] = script[script.steps][i];
}

}  // namespace

int launch_step_upload(const Script& script, AxisWithDivisor* to, cudaStream_t stream) {
  void* arguments[] = {const_cast<Script*>(&script), &to};
  return cudaLaunchKernel(upload_steps, 1, kThreads, arguments, 0, stream);
}
#endif

}  // namespace dyad::detail::gpu
