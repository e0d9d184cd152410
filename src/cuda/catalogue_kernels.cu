// The pairwise kernels for the catalogue's ops. This file is compiled once for each DYAD_KERNEL_TYPE.
#include <algorithm>
#include <array>
#include <loops/cuda/pairwise_kernels.cuh>

#include "cuda/catalogue_kernels.h"
#include "cuda/flat_kernel.cuh"
#include "cuda/pack_ops.cuh"
#include "cuda/planning.h"

namespace dyad::detail::gpu {
namespace {

// kType is what the op reads. An unsigned type also serves the signed one of its size.
template <DType kType>
class CatalogueCompute {
 public:
  using X = Raw<kType>;
  using Y = X;
  using Z = X;
  static constexpr unsigned kPack = kChunkBytes / sizeof(X);
  static constexpr unsigned kInputSizes = is_short_float(kType) ? sizeof(X) : kAnySize;
  static constexpr unsigned kResultSizes = kInputSizes | sizeof(bool);
  static constexpr bool kConverts = true, kHasLightOps = true;
  static constexpr bool kNeedsRegisters = kType == DType::Float64;

  template <OpSet kSet, bool kMayIterate = true, class Visitor>
  DYAD_DEVICE static void visit_op(OpChoice op, const Params& params, Chunk xs, Chunk ys, Visitor visitor) {
    switch (op.id) {
#define DYAD_ROW(id, name, ...)                                                \
  case id:                                                                     \
    if constexpr (kMayIterate || !kOp<OpId::name>.kernel.iterates())           \
      return visit_form<OpId::name, kType, kSet>(op, params, xs, ys, visitor); \
    break;
      DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
      default: break;
    }
    DYAD_UNREACHABLE();
  }

  // A light op is inline, so that choosing it overlaps the wait for its inputs.
  template <OpSet kSet>
  DYAD_DEVICE static Chunk apply(const KernelOp& op, Chunk xs, Chunk ys, int /*count*/) {
    if constexpr (kSet == OpSet::Heavy)
      return apply_heavy(op.choice, op.params, xs, ys);
    else
      return apply_inline<kSet>(op.choice, op.params, xs, ys);
  }

  DYAD_DEVICE static Chunk convert_input(DType from, Chunk chunk) {
    return is_short_float(kType) ? chunk : convert_any_pack<kType, true>(from, chunk);
  }
  // An integer result is never wider than kType, so its sign does not matter.
  DYAD_DEVICE static Chunk convert_result(DType to, Chunk chunk) {
    return is_short_float(kType) ? chunk : convert_any_pack<kType, false>(to, chunk);
  }

  DYAD_DEVICE static void convert_input_tile(const OperandLayout& port, unsigned count) {
    visit(port.type, [&](auto tag) {
      if constexpr (converts(kType, decltype(tag)::kValue))
        convert_tile<kType, decltype(tag)::kValue>(buffer_of(port), count);
    });
  }
  DYAD_DEVICE static void convert_result_tile(const OperandLayout& port, unsigned count) {
    visit(port.type, [&](auto tag) {
      if constexpr (converts(kType, decltype(tag)::kValue))
        convert_tile<decltype(tag)::kValue, kType>(buffer_of(port), count);
    });
  }

 private:
  template <OpSet kSet>
  DYAD_DEVICE static Chunk apply_inline(OpChoice op, const Params& params, Chunk xs, Chunk ys) {
    Chunk zs;
    visit_op<kSet>(op, params, xs, ys, [&](auto /*type*/, auto function) { zs = function(xs, ys, kPack); });
    return zs;
  }

  // Two kernels share this function, which keeps the build short.
  __device__ __attribute__((noinline)) static Chunk apply_heavy(OpChoice op, const Params& params, Chunk xs,
                                                                Chunk ys) {
    return apply_inline<OpSet::Heavy>(op, params, xs, ys);
  }
};

// One op on operands that need no converting, for a direct kernel alone.
template <DType kType, OpId kId>
struct OneOpCompute : CatalogueCompute<kType> {
  static constexpr bool kConverts = false;
  static constexpr bool kNeedsRegisters =
      kType == DType::Float64 && set_of(kOp<kId>.kernel.cost) == OpSet::Heavy;

  template <OpSet /*kSet*/>
  DYAD_DEVICE static Chunk apply(const KernelOp& op, Chunk xs, Chunk ys, int count) {
    Chunk zs;
    PackOp<kId, kType, is_short_float(kType)>::visit(
        op.choice, op.params, xs, ys, [&](auto /*type*/, auto function) { zs = function(xs, ys, count); });
    return zs;
  }
};

constexpr DType kModule = DType::DYAD_KERNEL_TYPE;
using Compute = CatalogueCompute<kModule>;

// The commonest ops on floats have a kernel each. Jumping to one among many would add a fifth to a small
// call.
template <OpId kId>
constexpr bool kHasOwnKernel = is_float(kModule) && kOp<kId>.kernel.owner == kId &&
                               (kHasForm<kId, kShortRows> || kHasForm<kId, kCheapPowers>);

template <OpId kId>
constexpr auto direct_kernel_of() {
  constexpr OpSet kSet = set_of(kOp<kOp<kId>.kernel.owner>.kernel.cost);
  if constexpr (kHasOwnKernel<kId>) {
    constexpr int kBlocks = kSet == OpSet::Light ? kOneLightOpBlocks : kOneHeavyOpBlocks;
    return direct_kernel<OneOpCompute<kModule, kId>, kSet, kBlocks>;
  } else {
    return direct_kernel<Compute, kSet>;
  }
}

// These two are templates so that a module without a flat kernel compiles none.
template <DType kType = kModule>
int launch_direct(const DirectPlan& plan, const Launch& launch) {
  if constexpr (has_flat_kernel(kType)) {
    if (suits_flat_kernel(plan)) return launch_flat<CatalogueCompute<kType>>(plan, launch);
  }
#define DYAD_ROW(id, name, ...) launch_kernel<direct_kernel_of<OpId::name>(), DirectPlan>,
  static constexpr std::array kLaunches{DYAD_CATALOGUE(DYAD_ROW)};
#undef DYAD_ROW
  const auto converts = [](const DirectOperand& operand) { return operand.converted != DType::None; };
  if (plan.op.choice.id < kLaunches.size() &&
      std::none_of(plan.operand, plan.operand + kOperandCount, converts))
    return kLaunches[plan.op.choice.id](plan, launch);
  return plan.op.set == OpSet::Light ? launch_kernel<direct_kernel<Compute, OpSet::Light>>(plan, launch)
                                     : launch_kernel<direct_kernel<Compute, OpSet::Heavy>>(plan, launch);
}

template <DType kType = kModule>
int load() {
  if constexpr (has_flat_kernel(kType)) {
    if (const int error = load_kernels<flat_kernel<CatalogueCompute<kType>>>()) return error;
  }
#define DYAD_ROW(id, name, ...) direct_kernel_of<OpId::name>(),
  return load_kernels<DYAD_CATALOGUE(DYAD_ROW) direct_kernel<Compute, OpSet::Heavy>, staged_kernel<Compute>,
                      device_planned_kernel<Compute>>();
#undef DYAD_ROW
}

}  // namespace

template <>
const GpuKernels& catalogue_kernels<kModule>() {
  static constexpr GpuKernels kKernels{launch_direct<>, launch_kernel<staged_kernel<Compute>, StagedJob>,
                                       launch_kernel<device_planned_kernel<Compute>, DevicePlannedJob>,
                                       load<>};
  return kKernels;
}

}  // namespace dyad::detail::gpu
