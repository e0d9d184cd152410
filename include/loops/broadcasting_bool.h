// Broadcast comparisons, and other ops with a bool result. The members are those that broadcasting.h
// describes, with extra parameters after z.
#pragma once

#include <loops/legacy_call.h>

namespace functions::broadcast {

// Runs sd::broadcast::BoolOps on inputs and extra parameters of type X. Z is bool.
template <class X, class Z>
class BroadcastBool {
  using Call = dyad::detail::LegacyCall<dyad::Family::Bool, X, X, Z, X>;
  using Info = const sd::LongType*;
  using TadForm = dyad::detail::TadForm;
  static constexpr auto kTable = dyad::detail::Table::Broadcast;

 public:
  static void exec(int opNum, const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   void* extraParams) {
    Call::on_threads({opNum, nullptr, kTable}, x, xInfo, y, yInfo, z, zInfo, extraParams);
  }

  static void exec(int opNum, const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   void* extraParams, const int* dimension, int dimensionLength, Info tadInfo,
                   Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads({opNum, nullptr, kTable}, TadForm::Broadcast, x, xInfo, y, yInfo, z, zInfo, extraParams,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop});
  }

  static void execInverse(int opNum, const void* x, Info xInfo, const void* y, Info yInfo, void* z,
                          Info zInfo, void* extraParams, const int* dimension, int dimensionLength,
                          Info tadInfo, Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ, uint64_t start,
                          uint64_t stop) {
    Call::by_tads({opNum, nullptr, kTable}, TadForm::Inverse, x, xInfo, y, yInfo, z, zInfo, extraParams,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop});
  }

  static void execBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                            Info xInfo, const void* y, Info yInfo, void* z, Info zInfo, void* extraParams) {
    Call::on_gpu({opNum, nullptr, kTable}, stream, x, xInfo, y, yInfo, z, zInfo, extraParams);
  }

  static void execBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                            Info xInfo, const void* y, Info yInfo, void* z, Info zInfo, void* extraParams,
                            const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets,
                            Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu({opNum, nullptr, kTable}, stream, TadForm::Broadcast, x, xInfo, y, yInfo, z, zInfo,
                         extraParams,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  static void execInverseBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                                   Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                                   void* extraParams, const int* dimension, int dimensionLength, Info tadInfo,
                                   Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu({opNum, nullptr, kTable}, stream, TadForm::Inverse, x, xInfo, y, yInfo, z, zInfo,
                         extraParams,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  // These take the op as a class: one of simdOps, or the caller's own.
  template <class OpType>
  static void exec(const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   void* extraParams) {
    Call::on_threads(Call::template cpu_op<OpType>(), x, xInfo, y, yInfo, z, zInfo, extraParams);
  }

  template <class OpType>
  static void exec(const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   void* extraParams, const int* dimension, int dimensionLength, Info tadInfo,
                   Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads(Call::template cpu_op<OpType>(), TadForm::Broadcast, x, xInfo, y, yInfo, z, zInfo,
                  extraParams, {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ},
                  {start, stop});
  }

  template <class OpType>
  static void execInverse(const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                          void* extraParams, const int* dimension, int dimensionLength, Info tadInfo,
                          Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads(Call::template cpu_op<OpType>(), TadForm::Inverse, x, xInfo, y, yInfo, z, zInfo,
                  extraParams, {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ},
                  {start, stop});
  }

  template <class OpType>
  static void intermediateBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                    Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                                    void* extraParams) {
    Call::on_gpu(Call::template gpu_op<OpType>(), stream, x, xInfo, y, yInfo, z, zInfo, extraParams);
  }

  template <class OpType>
  static void intermediateBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                    Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                                    void* extraParams, const int* dimension, int dimensionLength,
                                    Info tadInfo, Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu(Call::template gpu_op<OpType>(), stream, TadForm::Broadcast, x, xInfo, y, yInfo, z,
                         zInfo, extraParams,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  template <class OpType>
  static void intermediateInverseBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                           Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                                           void* extraParams, const int* dimension, int dimensionLength,
                                           Info tadInfo, Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu(Call::template gpu_op<OpType>(), stream, TadForm::Inverse, x, xInfo, y, yInfo, z,
                         zInfo, extraParams,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }
};

}  // namespace functions::broadcast
