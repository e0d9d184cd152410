// z = op(x, scalar) through libnd4j's legacy interface. Each member restates its call as a pairwise one,
// whose y has one element. A refused call throws dyad::Error and writes nothing.
#pragma once

#include <loops/legacy_call.h>

namespace functions::scalar {

// This has the members of ScalarIntTransform and ScalarBoolTransform, and most of ScalarTransform's.
template <dyad::Family kFamily, class X, class Y, class Z, class Extra>
class ScalarMembers {
 protected:
  using Call = dyad::detail::LegacyCall<kFamily, X, Y, Z, Extra>;
  using Info = const sd::LongType*;
  using TadForm = dyad::detail::TadForm;
  static constexpr auto kTable = dyad::detail::Table::Scalar;

 public:
  // Writes elements [start, stop) of z, counted in C order, on the calling thread.
  static void transform(int opNum, const void* x, Info xInfo, void* z, Info zInfo, const void* scalar,
                        void* extraParams, uint64_t start, uint64_t stop) {
    Call::shaped({opNum, nullptr, kTable}, x, xInfo, scalar, dyad::detail::kScalarInfo, z, zInfo, extraParams,
                 {start, stop});
  }

  // Does the same for arrays of n elements at fixed strides.
  static void transform(int opNum, const void* x, sd::LongType xStride, void* z, sd::LongType zStride,
                        const void* scalar, void* extraParams, uint64_t n, uint64_t start, uint64_t stop) {
    Call::strided({opNum, nullptr, kTable}, x, xStride, scalar, 0, z, zStride, extraParams,
                  static_cast<sd::LongType>(n), {start, stop});
  }

  // Sets z's TAD i to op(x's TAD i, scalars[i]), for i in [start, stop). plan/tads.h explains TADs.
  static void transform(int opNum, const void* x, Info xInfo, void* extraParams, void* z, Info zInfo,
                        const void* scalars, const int* dimension, int dimensionLength, Info tadInfo,
                        Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads({opNum, nullptr, kTable}, TadForm::Scalars, x, xInfo, scalars, nullptr, z, zInfo,
                  extraParams, {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ},
                  {start, stop});
  }

  // Queues the same for every TAD on *stream. All but the data may be on either side.
  static void executeCudaAlongDimension(dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                                        Info xInfo, void* z, Info zInfo, const void* scalars,
                                        void* extraParams, const int* dimension, int dimensionLength,
                                        Info tadInfo, Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu({opNum, nullptr, kTable}, stream, TadForm::Scalars, x, xInfo, scalars, nullptr, z,
                         zInfo, extraParams,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  // These take the op as a class: one of simdOps, or the caller's own.
  template <class OpType>
  static void transform(const void* x, Info xInfo, void* z, Info zInfo, const void* scalar, void* extraParams,
                        uint64_t start, uint64_t stop) {
    Call::shaped(Call::template cpu_op<OpType>(), x, xInfo, scalar, dyad::detail::kScalarInfo, z, zInfo,
                 extraParams, {start, stop});
  }

  template <class OpType>
  static void transform(const void* x, sd::LongType xStride, void* z, sd::LongType zStride,
                        const void* scalar, void* extraParams, uint64_t n, uint64_t start, uint64_t stop) {
    Call::strided(Call::template cpu_op<OpType>(), x, xStride, scalar, 0, z, zStride, extraParams,
                  static_cast<sd::LongType>(n), {start, stop});
  }

  template <class OpType>
  static void transform(const void* x, Info xInfo, void* extraParams, void* z, Info zInfo,
                        const void* scalars, const int* dimension, int dimensionLength, Info tadInfo,
                        Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads(Call::template cpu_op<OpType>(), TadForm::Scalars, x, xInfo, scalars, nullptr, z, zInfo,
                  extraParams, {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ},
                  {start, stop});
  }

  template <class OpType>
  static void intermediateAlongDimension(dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                         Info xInfo, void* z, Info zInfo, const void* scalars,
                                         void* extraParams, const int* dimension, int dimensionLength,
                                         Info tadInfo, Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu(Call::template gpu_op<OpType>(), stream, TadForm::Scalars, x, xInfo, scalars,
                         nullptr, z, zInfo, extraParams,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  // Queues all of z on *stream. The shape infos, the scalar and the extras may each be on either side.
  static void executeCudaShaped(dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                                Info xInfo, void* z, Info zInfo, const void* scalar, void* extraParams) {
    Call::on_gpu({opNum, nullptr, kTable}, stream, x, xInfo, scalar, dyad::detail::kScalarInfo, z, zInfo,
                 extraParams);
  }

  // This takes the op as a class.
  template <class OpType>
  static void intermediateShaped(dim3& /*launchDims*/, cudaStream_t* stream, const void* x, Info xInfo,
                                 void* z, Info zInfo, const void* scalar, void* extraParams,
                                 int* /*allocationPointer*/) {
    Call::on_gpu(Call::template gpu_op<OpType>(), stream, x, xInfo, scalar, dyad::detail::kScalarInfo, z,
                 zInfo, extraParams);
  }
};

// Runs sd::scalar::Ops on any three types. The scalar has type Y, and extra parameters have type Z.
template <class X, class Y, class Z>
class ScalarTransform : public ScalarMembers<dyad::Family::Transform, X, Y, Z, Z> {
  using Base = ScalarMembers<dyad::Family::Transform, X, Y, Z, Z>;
  using Base::kTable;
  using typename Base::Call;
  using typename Base::Info;

 public:
  // Queues all of z on *stream. hxInfo and hzInfo are copies of the shape infos on the host, which spare the
  // kernel its planning.
  static void executeCudaShaped(dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                                Info xInfo, Info hxInfo, void* z, Info zInfo, Info hzInfo, const void* scalar,
                                void* extraParams) {
    Call::on_gpu({opNum, nullptr, kTable}, stream, x, hxInfo != nullptr ? hxInfo : xInfo, scalar,
                 dyad::detail::kScalarInfo, z, hzInfo != nullptr ? hzInfo : zInfo, extraParams);
  }

  // This takes the op as a class.
  template <class OpType>
  static void intermediateShaped(dim3& /*launchDims*/, cudaStream_t* stream, const void* x, Info xInfo,
                                 Info hxInfo, void* z, Info zInfo, Info hzInfo, const void* scalar,
                                 void* extraParams, int* /*allocationPointer*/) {
    Call::on_gpu(Call::template gpu_op<OpType>(), stream, x, hxInfo != nullptr ? hxInfo : xInfo, scalar,
                 dyad::detail::kScalarInfo, z, hzInfo != nullptr ? hzInfo : zInfo, extraParams);
  }
};

}  // namespace functions::scalar
