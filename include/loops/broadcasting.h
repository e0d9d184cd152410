// z = op(x, y) for a y that repeats along some of x's axes, through libnd4j's legacy interface. Each member
// restates its call as a pairwise one on views. A refused call throws dyad::Error and writes nothing.
#pragma once

#include <loops/legacy_call.h>

namespace functions::broadcast {

// This has the members of BroadcastInt, and most of Broadcast's. They take no extra parameters, and call a
// caller's OpType as op(x, y).
template <dyad::Family kFamily, class X, class Y, class Z>
class BroadcastMembers {
 protected:
  using Call = dyad::detail::LegacyCall<kFamily, X, Y, Z, Z>;
  using Info = const sd::LongType*;
  using TadForm = dyad::detail::TadForm;
  static constexpr auto kTable = dyad::detail::Table::Broadcast;

 public:
  // Computes all of z by NumPy's broadcasting, on Dyad's threads if it is large.
  static void exec(int opNum, const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo) {
    Call::on_threads({opNum, nullptr, kTable}, x, xInfo, y, yInfo, z, zInfo, nullptr);
  }

  // Sets z's TAD i to op(x's TAD i, y), for i in [start, stop), on the calling thread. plan/tads.h explains
  // TADs.
  static void exec(int opNum, const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets, Info tadInfoZ,
                   Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads({opNum, nullptr, kTable}, TadForm::Broadcast, x, xInfo, y, yInfo, z, zInfo, nullptr,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop});
  }

  // Sets it to op(x, y's TAD i).
  static void execInverse(int opNum, const void* x, Info xInfo, const void* y, Info yInfo, void* z,
                          Info zInfo, const int* dimension, int dimensionLength, Info tadInfo,
                          Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads({opNum, nullptr, kTable}, TadForm::Inverse, x, xInfo, y, yInfo, z, zInfo, nullptr,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop});
  }

  // These three queue the same on *stream, for all of z. All but the data may be on either side.
  static void execBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                            Info xInfo, const void* y, Info yInfo, void* z, Info zInfo) {
    Call::on_gpu({opNum, nullptr, kTable}, stream, x, xInfo, y, yInfo, z, zInfo, nullptr);
  }

  static void execBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                            Info xInfo, const void* y, Info yInfo, void* z, Info zInfo, const int* dimension,
                            int dimensionLength, Info tadInfo, Info tadOffsets, Info tadInfoZ,
                            Info tadOffsetsZ) {
    Call::by_tads_on_gpu({opNum, nullptr, kTable}, stream, TadForm::Broadcast, x, xInfo, y, yInfo, z, zInfo,
                         nullptr, {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  static void execInverseBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, int opNum, const void* x,
                                   Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                                   const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets,
                                   Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu({opNum, nullptr, kTable}, stream, TadForm::Inverse, x, xInfo, y, yInfo, z, zInfo,
                         nullptr, {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  // These take the op as a class: one of simdOps, or the caller's own.
  template <class OpType>
  static void exec(const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo) {
    Call::on_threads(Call::template cpu_op<dyad::detail::WithoutExtras<OpType>>(), x, xInfo, y, yInfo, z,
                     zInfo, nullptr);
  }

  template <class OpType>
  static void exec(const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets, Info tadInfoZ,
                   Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads(Call::template cpu_op<dyad::detail::WithoutExtras<OpType>>(), TadForm::Broadcast, x, xInfo,
                  y, yInfo, z, zInfo, nullptr,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop});
  }

  template <class OpType>
  static void execInverse(const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                          const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets,
                          Info tadInfoZ, Info tadOffsetsZ, uint64_t start, uint64_t stop) {
    Call::by_tads(Call::template cpu_op<dyad::detail::WithoutExtras<OpType>>(), TadForm::Inverse, x, xInfo, y,
                  yInfo, z, zInfo, nullptr,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop});
  }

  template <class OpType>
  static void intermediateBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                    Info xInfo, const void* y, Info yInfo, void* z, Info zInfo) {
    Call::on_gpu(Call::template gpu_op<dyad::detail::WithoutExtras<OpType>>(), stream, x, xInfo, y, yInfo, z,
                 zInfo, nullptr);
  }

  template <class OpType>
  static void intermediateBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                    Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                                    const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets,
                                    Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu(Call::template gpu_op<dyad::detail::WithoutExtras<OpType>>(), stream,
                         TadForm::Broadcast, x, xInfo, y, yInfo, z, zInfo, nullptr,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }

  template <class OpType>
  static void intermediateInverseBroadcast(const dim3& /*launchDims*/, cudaStream_t* stream, const void* x,
                                           Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                                           const int* dimension, int dimensionLength, Info tadInfo,
                                           Info tadOffsets, Info tadInfoZ, Info tadOffsetsZ) {
    Call::by_tads_on_gpu(Call::template gpu_op<dyad::detail::WithoutExtras<OpType>>(), stream,
                         TadForm::Inverse, x, xInfo, y, yInfo, z, zInfo, nullptr,
                         {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ});
  }
};

// Runs sd::broadcast::Ops on any three types.
template <class X, class Y, class Z>
class Broadcast : public BroadcastMembers<dyad::Family::Transform, X, Y, Z> {
  using Base = BroadcastMembers<dyad::Family::Transform, X, Y, Z>;
  using Base::kTable;
  using typename Base::Call;
  using typename Base::Info;
  using typename Base::TadForm;

 public:
  using Base::exec;

  // Most loop kinds change nothing. These five ignore the TAD buffers, and their range counts something else:
  //   BROADCAST_SCALAR_X, BROADCAST_SCALAR_Y   elements of that input, each against its row of the other
  //   BROADCAST_3D                             z's axis 0
  //   BROADCAST_4D, BROADCAST_5D               z's axes 0 and 1, flattened
  // In the last three, a y of x's rank broadcasts as in NumPy, and any other y's axes map to those in
  // `dimension`.
  static void exec(int opNum, const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets, Info tadInfoZ,
                   Info tadOffsetsZ, sd::LoopKind::Kind loopKind, uint64_t start, uint64_t stop) {
    Call::by_tads({opNum, nullptr, kTable}, TadForm::Broadcast, x, xInfo, y, yInfo, z, zInfo, nullptr,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop},
                  loopKind);
  }

  // This takes the op as a class.
  template <class OpType>
  static void exec(const void* x, Info xInfo, const void* y, Info yInfo, void* z, Info zInfo,
                   const int* dimension, int dimensionLength, Info tadInfo, Info tadOffsets, Info tadInfoZ,
                   Info tadOffsetsZ, sd::LoopKind::Kind loopKind, uint64_t start, uint64_t stop) {
    Call::by_tads(Call::template cpu_op<dyad::detail::WithoutExtras<OpType>>(), TadForm::Broadcast, x, xInfo,
                  y, yInfo, z, zInfo, nullptr,
                  {dimension, dimensionLength, tadInfo, tadOffsets, tadInfoZ, tadOffsetsZ}, {start, stop},
                  loopKind);
  }
};

}  // namespace functions::broadcast
