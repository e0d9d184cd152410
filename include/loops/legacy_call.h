// Packs the arguments of the legacy classes' members, and hands them to the library.
#pragma once

#include <loops/entry.h>
#include <loops/legacy_support.h>
#include <ops/ops.h>

#ifdef __CUDACC__
#include <loops/cuda/custom_op.cuh>
#endif

namespace dyad::detail {

// What a member runs: an op of the tables, or else a caller's own OpType as a kernel of this form.
template <class Kernel>
struct LegacyOp {
  int number;
  Kernel custom = nullptr;
  Table table = Table::Pairwise;
};

// The Broadcast and BroadcastInt classes call a caller's OpType without extras.
template <class OpType>
struct WithoutExtras {
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class X, class Y, class Extra>
  DYAD_INLINE static auto op(X x, Y y, Extra* /*extras*/) {
    return OpType::op(x, y);
  }
};
template <class OpType, Family kFamily, class X, class Y, class Z>
inline constexpr int kTableNumber<WithoutExtras<OpType>, kFamily, X, Y, Z> =
    kTableNumber<OpType, kFamily, X, Y, Z>;

// These are the six arguments by which the scalar and broadcast classes name sub-arrays.
struct LegacyTads {
  const int* dimension;
  int dimension_length;
  const sd::LongType *info, *offsets, *z_info, *z_offsets;
};

// A scalar has no shape info of its own. This one leaves its type to the template.
inline constexpr sd::LongType kScalarInfo[] = {0, 0, 1, 'c'};

template <Family kFamily, class X, class Y, class Z, class Extra>
class LegacyCall {
  static_assert(kDType<X> != DType::None && kDType<Y> != DType::None && kDType<Z> != DType::None,
                "Dyad's element types are bool, the integers, float16, bfloat16, float and double");
  using LongType = sd::LongType;

 public:
  template <class OpType>
  static constexpr LegacyOp<RowKernel> cpu_op() {
    constexpr int kNumber = kTableNumber<OpType, kFamily, X, Y, Z>;
    if constexpr (kNumber < 0) return {kNumber, custom_row<OpType, X, Y, Z, Extra>};
    return {kNumber};
  }

  template <class OpType>
  static LegacyOp<const GpuKernels*> gpu_op() {
    constexpr int kNumber = kTableNumber<OpType, kFamily, X, Y, Z>;
#ifdef __CUDACC__
    if constexpr (kNumber < 0)
      return {kNumber, &gpu::kKernelsFor<gpu::CustomCompute<OpType, X, Y, Z, Extra>, gpu::OpSet::Heavy>};
#else
    static_assert(kNumber >= 0, "a CUDA member with your own OpType must be compiled by nvcc");
#endif
    return {kNumber};
  }

  static void shaped(LegacyOp<RowKernel> op, const void* x, const LongType* x_info, const void* y,
                     const LongType* y_info, void* z, const LongType* z_info, void* extra, Range range) {
    exec_shaped({op.table, kFamily, op.number}, request(x, x_info, y, y_info, z, z_info, extra), range,
                op.custom);
  }

  static void strided(LegacyOp<RowKernel> op, const void* x, LongType x_stride, const void* y,
                      LongType y_stride, void* z, LongType z_stride, void* extra, LongType n, Range range) {
    const StridedRequest request{.data = {x, y, z},
                                 .stride = {x_stride, y_stride, z_stride},
                                 .length = n,
                                 .extras = {extra, GivenExtras::kAsManyAsNeeded, kDType<Extra>},
                                 .type = {kDType<X>, kDType<Y>, kDType<Z>}};
    exec_strided({op.table, kFamily, op.number}, request, range, op.custom);
  }

  static void on_gpu(LegacyOp<const GpuKernels*> op, const cudaStream_t* stream, const void* x,
                     const LongType* x_info, const void* y, const LongType* y_info, void* z,
                     const LongType* z_info, void* extra) {
    exec_on_gpu({op.table, kFamily, op.number}, request(x, x_info, y, y_info, z, z_info, extra),
                resolve(stream), op.custom);
  }

  static void on_threads(LegacyOp<RowKernel> op, const void* x, const LongType* x_info, const void* y,
                         const LongType* y_info, void* z, const LongType* z_info, void* extra) {
    exec_on_threads({op.table, kFamily, op.number}, request(x, x_info, y, y_info, z, z_info, extra),
                    op.custom);
  }

  static void by_tads(LegacyOp<RowKernel> op, TadForm form, const void* x, const LongType* x_info,
                      const void* y, const LongType* y_info, void* z, const LongType* z_info, void* extra,
                      const LegacyTads& tads, Range range, sd::LoopKind::Kind kind = sd::LoopKind::COMMON) {
    exec_tads({op.table, kFamily, op.number},
              with_tads(request(x, x_info, y, y_info, z, z_info, extra), form, tads), kind, range, op.custom);
  }

  static void by_tads_on_gpu(LegacyOp<const GpuKernels*> op, const cudaStream_t* stream, TadForm form,
                             const void* x, const LongType* x_info, const void* y, const LongType* y_info,
                             void* z, const LongType* z_info, void* extra, const LegacyTads& tads) {
    exec_tads_on_gpu({op.table, kFamily, op.number},
                     with_tads(request(x, x_info, y, y_info, z, z_info, extra), form, tads), resolve(stream),
                     op.custom);
  }

 private:
  static const int64_t* words(const LongType* info) { return reinterpret_cast<const int64_t*>(info); }

  static TadRequest with_tads(const Request& arrays, TadForm form, const LegacyTads& tads) {
    return {arrays,
            form,
            tads.dimension,
            tads.dimension_length,
            {words(tads.info), words(tads.offsets)},
            {words(tads.z_info), words(tads.z_offsets)}};
  }

  // What a null stream means depends on how the caller was compiled.
  static cudaStream_t resolve(const cudaStream_t* stream) {
    if (stream != nullptr && *stream != nullptr) return *stream;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    return reinterpret_cast<cudaStream_t>(2);  // This is cudaStreamPerThread.
#else
    return nullptr;
#endif
  }

  static Request request(const void* x, const LongType* x_info, const void* y, const LongType* y_info,
                         void* z, const LongType* z_info, void* extra) {
    return {.data = {x, y, z},
            .shape_info = {words(x_info), words(y_info), words(z_info)},
            .extras = {extra, GivenExtras::kAsManyAsNeeded, kDType<Extra>},
            .stated = {kDType<X>, kDType<Y>, kDType<Z>}};
  }
};

}  // namespace dyad::detail
