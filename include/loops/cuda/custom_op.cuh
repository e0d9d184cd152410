// A caller's own OpType in Dyad's kernels. The caller's nvcc compiles this.
#pragma once

#include <ops/scalar_op.h>

#include <loops/cuda/pairwise_kernels.cuh>

namespace dyad::detail::gpu {

template <class OpType, class CallersX, class CallersY, class CallersZ, class Extra>
struct CustomCompute {
  using X = Stored<CallersX>;
  using Y = Stored<CallersY>;
  using Z = CallersZ;
  static constexpr unsigned kPack = kChunkBytes / larger(larger(sizeof(X), sizeof(Y)), sizeof(Z));
  static constexpr unsigned kInputSizes = sizeof(X) | sizeof(Y);
  static constexpr unsigned kResultSizes = sizeof(Z);
  static constexpr bool kIsCatalogue = false, kTakesExtras = false, kNeedsRegisters = false;
  template <OpSet /*kSet*/>
  static constexpr int kBlocks = kHeavyBlocks;

  template <OpSet /*kSet*/, class Visitor>
  DYAD_DEVICE static void visit_op(OpChoice /*op*/, const Params& params, Chunk /*xs*/, Chunk /*ys*/,
                                   Visitor visitor) {
    visitor(UnsignedOfSize<sizeof(Z)>{},
            [params](Chunk xs, Chunk ys, int count) { return apply_to_first(count, params, xs, ys); });
  }

 private:
  // The op may have side effects, so it never sees a leftover.
  DYAD_DEVICE static Chunk apply_to_first(int count, const Params& params, Chunk x_chunk, Chunk y_chunk) {
    auto* extra = static_cast<Extra*>(const_cast<void*>(params.user));
    const auto xs = to_pack<X, kPack>(x_chunk);
    const auto ys = to_pack<Y, kPack>(y_chunk);
    Pack<Z, kPack> zs{};
#pragma unroll
    for (int i = 0; i < static_cast<int>(kPack); ++i) {
      if (i < count)
        zs.element[i] = static_cast<Z>(
            OpType::op(static_cast<CallersX>(xs.element[i]), static_cast<CallersY>(ys.element[i]), extra));
    }
    return to_chunk(zs);
  }
};

}  // namespace dyad::detail::gpu
