// Every op of the catalogue in one kernel. This file is compiled once for each DYAD_KERNEL_TYPE.
#include <loops/cuda/pairwise_kernels.cuh>

#include "cuda/bundle.cuh"
#include "cuda/catalogue_kernels.h"

namespace dyad::detail::gpu {
namespace {

// Whether the kernel of one type can meet an operand of the other that needs converting.
DYAD_INLINE constexpr bool converts(DType kernel, DType other) {
  return !is_short_float(kernel) && !share_bits(kernel, other) &&
         (!is_float(other) || (is_float(kernel) && size_of(other) < size_of(kernel)));
}

// kType is what the op reads. An unsigned type also serves the signed one of its size.
template <DType kType>
class CatalogueCompute {
 public:
  static constexpr unsigned kInputSizes = is_short_float(kType) ? size_of(kType) : kAnySize;
  static constexpr unsigned kResultSizes = kInputSizes | sizeof(bool);
  // With fewer registers, float64's long ops would make every op spill.
  static constexpr int kBlocks = kType == DType::Float64 ? kDevicePlannedBlocks : kPlannedBlocks;

  DYAD_DEVICE static void run(const Schedule& schedule, const Operands& operands) {
    switch (schedule.kernel) {
#define DYAD_ROW(id, name, ...) \
  case OpId::name: return run_op<OpId::name>(schedule, operands);
      DYAD_CATALOGUE(DYAD_ROW)
#undef DYAD_ROW
      default: DYAD_UNREACHABLE();
    }
  }

  DYAD_DEVICE static void convert_input(const OperandLayout& port, unsigned count) {
    visit(port.type, [&](auto tag) {
      if constexpr (converts(kType, decltype(tag)::kValue))
        convert_tile<kType, decltype(tag)::kValue>(buffer_of(port), count);
    });
  }

  // An integer result is never wider than kType, so its sign does not matter.
  DYAD_DEVICE static void convert_result(const Schedule& schedule, unsigned count) {
    const OperandLayout& port = schedule.port[kZ];
    visit(port.type, [&](auto tag) {
      if constexpr (converts(kType, decltype(tag)::kValue))
        convert_tile<decltype(tag)::kValue, kType>(buffer_of(port), count);
    });
  }

 private:
  template <OpId kId, DType kStored, DType kCompute, bool kWantsCoarse>
  DYAD_DEVICE static void run_loop(const Schedule& schedule, const Operands& operands) {
    constexpr DType kResult = uniform_types(kOp<kId>.family, kStored).z;
    using T = Raw<kStored>;
    using Z = Raw<kResult>;
    constexpr int kLanes =
        is_float(kCompute) && kHasForm<kId, kLongChain> ? kChunkBytes / size_of(kCompute) : 1;
    const Params params = schedule.params;
    for_each_pack<T, T, Z>(operands, schedule.port[kZ],
                           [&]<int kCount>(const T(&xs)[kCount], const auto& ys, auto& zs, int /*run*/) {
#pragma unroll
                             for (int first = 0; first < kCount; first += kLanes) {
                               Bundle<Raw<kCompute>, kLanes> x;
                               Bundle<Raw<kCompute>, kLanes> y;
                               Bundle<Raw<kCompute>, kLanes> z;
#pragma unroll
                               for (int i = 0; i < kLanes; ++i) {
                                 x.lane[i] = convert<kCompute, kStored>(Scalar<T>(xs[first + i]));
                                 y.lane[i] = convert<kCompute, kStored>(Scalar<T>(ys[first + i]));
                               }
                               if constexpr (kLanes > 1) {
                                 z = apply_op<kId, kWantsCoarse>(x, y, params);
                               } else {
                                 z.lane[0] = apply_op<kId, kWantsCoarse>(x.lane[0], y.lane[0], params);
                               }
#pragma unroll
                               for (int i = 0; i < kLanes; ++i)
                                 zs[first + i] = convert<kResult, kCompute>(z.lane[i]).value;
                             }
                           });
  }

  template <OpId kId>
  DYAD_DEVICE static void run_op(const Schedule& schedule, const Operands& operands) {
    constexpr DType kCompute = is_short_float(kType) ? DType::Float32 : kType;
    if constexpr (is_integer(kType)) {
      constexpr DType kSigned = integer_type(log2_size_of(kType), true);
      if constexpr (kHasKernel<kId, kSigned>) {
        if (schedule.compute == kSigned) return run_loop<kId, kSigned, kSigned, false>(schedule, operands);
      }
    } else if constexpr (kType == DType::Float32 && kHasKernel<kId, kType> && kHasForm<kId, kCoarse>) {
      if (wants_coarse(kType, schedule.port[kZ].type))
        return run_loop<kId, kType, kType, true>(schedule, operands);
    }
    if constexpr (kHasKernel<kId, kCompute> &&
                  (kType == kCompute || has_short_float_kernels(kOp<kId>.rule))) {
      run_loop<kId, kType, kCompute, is_short_float(kType)>(schedule, operands);
    }
  }
};

}  // namespace

template <>
const GpuKernels& catalogue_kernels<DType::DYAD_KERNEL_TYPE>() {
  return kernels_for<CatalogueCompute<DType::DYAD_KERNEL_TYPE>>();
}

}  // namespace dyad::detail::gpu
