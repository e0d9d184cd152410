// A caller's own OpType in Dyad's kernels. The caller's nvcc compiles this.
#pragma once

#include <ops/scalar_op.h>

#include <loops/cuda/pairwise_kernels.cuh>

namespace dyad::detail::gpu {

template <class OpType, class X, class Y, class Z, class Extra>
struct CustomCompute {
  static constexpr unsigned kInputSizes = sizeof(X) | sizeof(Y), kResultSizes = sizeof(Z);
  static constexpr int kBlocks = kPlannedBlocks;

  DYAD_DEVICE static void run(const Schedule& schedule, const Operands& operands) {
    auto* extra = static_cast<Extra*>(const_cast<void*>(schedule.params.user));
    for_each_pack<Stored<X>, Stored<Y>, Z>(
        operands, schedule.port[kZ],
        [&]<int kCount>(const auto& xs, const auto& ys, Z(&zs)[kCount], int run) {
#pragma unroll
          for (int i = 0; i < kCount; ++i) {
            if (i < run)
              zs[i] = static_cast<Z>(OpType::op(static_cast<X>(xs[i]), static_cast<Y>(ys[i]), extra));
          }
        });
  }

  // The op takes and gives the stored types.
  DYAD_DEVICE static void convert_input(const OperandLayout& /*port*/, unsigned /*count*/) {}
  DYAD_DEVICE static void convert_result(const Schedule& /*schedule*/, unsigned /*count*/) {}
};

}  // namespace dyad::detail::gpu
