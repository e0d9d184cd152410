// Shifts, rotations and other ops on integers. pairwise_transform.h describes the members.
#pragma once

#include <loops/legacy_call.h>

using namespace simdOps;  // Programs written for libnd4j rely on this.

namespace functions::pairwise_transforms {

// Runs sd::pairwise::IntOps on one integer type.
template <class X>
class PairWiseIntTransform {
  using Call = dyad::detail::LegacyCall<dyad::Family::Int, X, X, X, X>;

 public:
  static void exec(int opNum, const void* x, const sd::LongType* xShapeInfo, const void* y,
                   const sd::LongType* yShapeInfo, void* z, const sd::LongType* zShapeInfo, void* extraParams,
                   uint64_t start, uint64_t stop) {
    Call::shaped({opNum}, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extraParams, {start, stop});
  }

  static void exec(int opNum, const void* x, sd::LongType xStride, const void* y, sd::LongType yStride,
                   void* z, sd::LongType zStride, void* extraParams, sd::LongType n, uint64_t start,
                   uint64_t stop) {
    Call::strided({opNum}, x, xStride, y, yStride, z, zStride, extraParams, n, {start, stop});
  }

  static void executeCudaShaped(dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                                const sd::LongType* xShapeInfo, const void* y, const sd::LongType* yShapeInfo,
                                void* z, const sd::LongType* zShapeInfo, void* extraParams) {
    Call::on_gpu({opNum}, stream, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extraParams);
  }

  template <class OpType>
  static void exec(const void* x, const sd::LongType* xShapeInfo, const void* y,
                   const sd::LongType* yShapeInfo, void* z, const sd::LongType* zShapeInfo, void* extraParams,
                   uint64_t start, uint64_t stop) {
    Call::shaped(Call::template cpu_op<OpType>(), x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extraParams,
                 {start, stop});
  }

  template <class OpType>
  static void exec(const void* x, sd::LongType xStride, const void* y, sd::LongType yStride, void* z,
                   sd::LongType zStride, void* extraParams, sd::LongType n, uint64_t start, uint64_t stop) {
    Call::strided(Call::template cpu_op<OpType>(), x, xStride, y, yStride, z, zStride, extraParams, n,
                  {start, stop});
  }

  template <class OpType>
  static void intermediateShaped(dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                 const sd::LongType* xShapeInfo, const void* y,
                                 const sd::LongType* yShapeInfo, void* z, const sd::LongType* zShapeInfo,
                                 void* extraParams) {
    Call::on_gpu(Call::template gpu_op<OpType>(), stream, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo,
                 extraParams);
  }
};

}  // namespace functions::pairwise_transforms
