// The kernel for a heavy op on long operands that are contiguous or constant. Arithmetic bounds such a call,
// so this spends the fewest instructions on anything else: it has no plan to follow and no tile to stage.
#pragma once

#include <loops/cuda/pairwise_kernels.cuh>

namespace dyad::detail::gpu {

// The plan is one that suits_flat_kernel() accepts. A thread takes two packs, a block's width apart. Short
// floats need more registers, since half of a pack waits while the other is computed.
template <class Compute>
__global__ void __launch_bounds__(kThreads, blocks_to_fit<Compute>(Compute::kPack > 4 ? kHeavyBlocks
                                                                                      : kOneHeavyOpBlocks))
    flat_kernel(const __grid_constant__ DirectPlan plan) {
  unsigned pack = 2 * blockIdx.x * kThreads + threadIdx.x;
  const unsigned packs = plan.length / Compute::kPack;
  if (pack >= packs) return;
  const unsigned last = pack + kThreads < packs ? pack + kThreads : pack;
  const auto moves = [&](int i) { return plan.operand[i].access == Access::Packed; };
  const auto chunks_of = [&](int i) {
    return &in_global<Chunk>(ieee::bit_cast<char*>(plan.operand[i].data));
  };
  const auto load_first = [&](int i) -> Chunk {
    if (plan.operand[i].access == Access::ByValue) return repeat(plan.operand[i].data);
    if (!moves(i))
      return repeat(*reinterpret_cast<UnsignedOfSize<sizeof(typename Compute::X)>*>(chunks_of(i)));
    // The second pack waits in L2, since registers for it would leave room for fewer threads.
    prefetch_to_l2(reinterpret_cast<const char*>(chunks_of(i) + last));
    return chunks_of(i)[pack];
  };

  await_earlier_work();
  Chunk xs = load_first(kX);
  Chunk ys = load_first(kY);
  Compute::template visit_op<OpSet::Heavy, /*kMayIterate=*/false>(
      plan.op.choice, plan.op.params, xs, ys, [&](auto /*type*/, auto function) {
#pragma unroll 1
        while (true) {
          chunks_of(kZ)[pack] = function(xs, ys, Compute::kPack);
          if (pack == last) return;
          pack = last;
          if (moves(kX)) xs = chunks_of(kX)[pack];
          if (moves(kY)) ys = chunks_of(kY)[pack];
        }
      });
}

// `launch` has the blocks that a direct kernel would need.
template <class Compute>
int launch_flat(const DirectPlan& plan, Launch launch) {
  launch.blocks = (launch.blocks + 1) / 2;
  return launch_kernel<flat_kernel<Compute>>(plan, launch);
}

}  // namespace dyad::detail::gpu
