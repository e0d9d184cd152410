// The pairwise kernels for the catalogue's ops. This file is compiled once for each DYAD_KERNEL_TYPE.
#include <algorithm>
#include <array>
#include <loops/cuda/pairwise_kernels.cuh>

#include "cuda/catalogue_kernels.h"
#include "cuda/pack_ops.cuh"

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
  static constexpr bool kConverts = true, kHasLightOps = true, kTakesExtras = true;
  static constexpr bool kNeedsRegisters = kType == DType::Float64;
  template <OpSet kSet>
  static constexpr int kBlocks = kSet == OpSet::Heavy            ? kHeavyBlocks
                                 : sizeof(X) == sizeof(uint32_t) ? kLight32BitBlocks
                                                                 : kLightBlocks;

  template <OpSet kSet, class Visitor>
  DYAD_DEVICE static void visit_op(OpChoice op, const Params& params, Chunk xs, Chunk ys, Visitor visitor) {
    switch (op.id) {
#define DYAD_ROW(id, name, ...) \
  case id: return visit_form<OpId::name, kType, kSet>(op, params, xs, ys, visitor);
      DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
      default: break;
    }
    DYAD_UNREACHABLE();
  }

  // A light op is inline, so that choosing it overlaps the wait for its inputs.
  template <OpSet kSet>
  DYAD_DEVICE static Chunk apply(const KernelOp& op, Chunk xs, Chunk ys, int /*count*/) {
    if constexpr (kSet != OpSet::Light) {
      if (kSet == OpSet::Heavy || op.set == OpSet::Heavy) return apply_heavy(op.choice, op.params, xs, ys);
    }
    return apply_inline<OpSet::Light>(op.choice, op.params, xs, ys);
  }

  DYAD_DEVICE static Chunk convert_input(DType from, Chunk chunk) {
    return is_short_float(kType) ? chunk : convert_any_pack<kType, true>(from, chunk);
  }
  // An integer result is never wider than kType, so its sign does not matter.
  DYAD_DEVICE static Chunk convert_result(DType to, Chunk chunk) {
    return is_short_float(kType) ? chunk : convert_any_pack<kType, false>(to, chunk);
  }

  DYAD_DEVICE static void convert_input_tile(const Port& port, unsigned count) {
    visit(port.converted, [&](auto tag) {
      if constexpr (converts(kType, decltype(tag)::kValue))
        convert_tile<kType, decltype(tag)::kValue>(buffer_of(port), count);
    });
  }
  DYAD_DEVICE static void convert_result_tile(const Port& port, unsigned count) {
    visit(port.converted, [&](auto tag) {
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

  // The kernels share this function, which keeps the build short.
  __device__ __attribute__((noinline)) static Chunk apply_heavy(OpChoice op, const Params& params, Chunk xs,
                                                                Chunk ys) {
    return apply_inline<OpSet::Heavy>(op, params, xs, ys);
  }
};

// One op on operands that need no converting, for the direct kernels alone.
template <DType kType, OpId kId>
struct OneOpCompute : CatalogueCompute<kType> {
  static constexpr bool kConverts = false, kTakesExtras = kOp<kId>.extras.count > 0;
  static constexpr bool kNeedsRegisters =
      kType == DType::Float64 && set_of(kOp<kId>.kernel.cost) == OpSet::Heavy;
  template <OpSet kSet>
  static constexpr int kBlocks = kSet == OpSet::Heavy ? kOneHeavyOpBlocks : kOneLightOpBlocks;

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
using ComputeFor = std::conditional_t<kHasOwnKernel<kId>, OneOpCompute<kModule, kId>, Compute>;
template <OpId kId>
constexpr OpSet kSetOf = set_of(kOp<kOp<kId>.kernel.owner>.kernel.cost);

template <class Job, class OpCompute, OpSet kSet>
constexpr auto kernel_for() {
  if constexpr (std::is_same_v<Job, GuessedJob>)
    return guessed_kernel<OpCompute, kSet>;
  else
    return direct_kernel<OpCompute, kSet>;
}

template <class Job>
int launch_direct(const Job& job, const DirectPlan& plan, const Launch& launch) {
#define DYAD_ROW(id, name, ...) \
  launch_kernel<kernel_for<Job, ComputeFor<OpId::name>, kSetOf<OpId::name>>(), Job>,
  static constexpr std::array kLaunches{DYAD_CATALOGUE(DYAD_ROW)};
#undef DYAD_ROW
  if (plan.op.choice.id < kLaunches.size() && std::ranges::none_of(plan.operand, &KernelOperand::converts))
    return kLaunches[plan.op.choice.id](job, launch);
  return plan.op.set == OpSet::Light ? launch_kernel<kernel_for<Job, Compute, OpSet::Light>()>(job, launch)
                                     : launch_kernel<kernel_for<Job, Compute, OpSet::Heavy>()>(job, launch);
}

}  // namespace

template <>
const GpuKernels& catalogue_kernels<kModule>() {
  static constexpr GpuKernels kKernels{
      [](const DirectPlan& plan, const Launch& launch) { return launch_direct(plan, plan, launch); },
      [](const GuessedJob& job, const Launch& launch) { return launch_direct(job, job.plan, launch); },
      launch_kernel<staged_kernel<Compute>>, launch_kernel<device_planned_kernel<Compute>>};
  return kKernels;
}

template <>
int load_catalogue_kernels<kModule>() {
#define DYAD_ROW(id, name, ...)                              \
  direct_kernel<ComputeFor<OpId::name>, kSetOf<OpId::name>>, \
      guessed_kernel<ComputeFor<OpId::name>, kSetOf<OpId::name>>,
  return load_kernels<DYAD_CATALOGUE(DYAD_ROW) staged_kernel<Compute>, device_planned_kernel<Compute>>();
#undef DYAD_ROW
}

}  // namespace dyad::detail::gpu
