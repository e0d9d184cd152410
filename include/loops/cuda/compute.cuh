// What the kernels ask of a Compute, which is the catalogue's ops on one type, one of those ops, or a
// caller's own OpType:
//   X, Y, Z, kPack              what the op takes and usually gives, and how many elements at once
//   kInputSizes, kResultSizes   of the elements in memory, as visit_size takes them
//   kBlocks<kSet>               how many blocks of a direct kernel should fit on a multiprocessor
//   kNeedsRegisters             whether it would spill under those limits
//   kTakesExtras                whether it has an op whose params a kernel may have to make
//   visit_op<kSet>(choice, params, xs, ys, visitor)
//       calls visitor(Z{}, function), where Z has a result's size and function(xs, ys, count) is as apply()
//       below. It reads its own xs and ys only where they are constant.
//   kIsCatalogue                whether it has many ops, whose operands may have other types. If so, also:
//       convert_pack<kIsInput>, convert_tile<kIsInput>   for a pack in registers, and a tile in shared memory
#pragma once

#include <loops/cuda/packs.cuh>

namespace dyad::detail::gpu {

template <class Compute, OpSet kSet>
DYAD_DEVICE Chunk apply_inline(OpChoice op, const Params& params, Chunk xs, Chunk ys, int count) {
  Chunk zs;
  Compute::template visit_op<kSet>(op, params, xs, ys,
                                   [&](auto /*type*/, auto function) { zs = function(xs, ys, count); });
  return zs;
}

// The kernels share this function, which keeps the build short.
template <class Compute>
__device__ __attribute__((noinline)) Chunk apply_heavy(OpChoice op, const Params& params, Chunk xs,
                                                       Chunk ys) {
  return apply_inline<Compute, OpSet::Heavy>(op, params, xs, ys, Compute::kPack);
}

// Gives a pack's results, of which those from `count` on are leftovers. A light op is inline, so that
// choosing it overlaps the wait for its inputs.
template <class Compute, OpSet kSet>
DYAD_DEVICE Chunk apply(const KernelOp& op, Chunk xs, Chunk ys, int count) {
  if constexpr (Compute::kIsCatalogue && kSet != OpSet::Light) {
    if (kSet == OpSet::Heavy || op.set == OpSet::Heavy)
      return apply_heavy<Compute>(op.choice, op.params, xs, ys);
  }
  return apply_inline<Compute, OpSet::Light>(op.choice, op.params, xs, ys, count);
}

// Gives an input's pack in the op's type, or a pack of results in z's.
template <class Compute, bool kIsInput>
DYAD_DEVICE Chunk converted(const KernelOperand& operand, Chunk chunk) {
  if constexpr (Compute::kIsCatalogue) {
    if (operand.converts()) return Compute::template convert_pack<kIsInput>(operand.converted, chunk);
  }
  return chunk;
}

}  // namespace dyad::detail::gpu
