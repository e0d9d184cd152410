// z = op(x, y) through libnd4j's legacy interface. This is the place to start reading.
//
// A member packs its arguments (legacy_call.h) and enters the library (entry.h). plan/ checks the call and
// plans the order of its elements, for both devices. src/cpu runs that plan on the CPU, and cuda/ has the
// GPU's kernels. A refused call throws dyad::Error and writes nothing.
#pragma once

#include <loops/legacy_call.h>

namespace functions::pairwise_transforms {

// Runs sd::pairwise::Ops on any three types. Extra parameters have type Z.
template <class X, class Y, class Z>
class PairWiseTransform {
  using Call = dyad::detail::LegacyCall<dyad::Family::Transform, X, Y, Z, Z>;

 public:
  // Writes elements [start, stop) of z, counted in C order, on the calling thread. x and y broadcast to z, or
  // have its length.
  static void exec(int opNum, const void* x, const sd::LongType* xShapeInfo, const void* y,
                   const sd::LongType* yShapeInfo, void* z, const sd::LongType* zShapeInfo, void* extraParams,
                   uint64_t start, uint64_t stop) {
    Call::shaped({opNum}, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extraParams, {start, stop});
  }

  // Does the same for arrays of n elements at fixed strides.
  static void exec(int opNum, const void* x, sd::LongType xStride, const void* y, sd::LongType yStride,
                   void* z, sd::LongType zStride, void* extraParams, sd::LongType n, uint64_t start,
                   uint64_t stop) {
    Call::strided({opNum}, x, xStride, y, yStride, z, zStride, extraParams, n, {start, stop});
  }

  // Queues all of z on *stream. Shape infos and extras may each be on the device or on the host. Dyad chooses
  // its own launch dimensions.
  static void executeCudaShaped(dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                                const sd::LongType* xShapeInfo, const void* y, const sd::LongType* yShapeInfo,
                                void* z, const sd::LongType* zShapeInfo, void* extraParams) {
    Call::on_gpu({opNum}, stream, x, xShapeInfo, y, yShapeInfo, z, zShapeInfo, extraParams);
  }

  // These three take the op as a class with a static op(x, y, params): one of simdOps, or the caller's own.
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
