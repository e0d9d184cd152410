// The pairwise kernels for the catalogue's ops. This file is compiled once for each DYAD_KERNEL_TYPE.
#include <loops/cuda/pairwise_kernels.cuh>

#include "cuda/catalogue_kernels.h"
#include "cuda/pack_ops.cuh"

namespace dyad::detail::gpu {
namespace {

// kType is what the op reads. An unsigned type also serves the signed one of its size.
template <DType kType>
struct CatalogueCompute {
  using X = Raw<kType>;
  using Y = X;
  using Z = X;
  static constexpr unsigned kPack = kChunkBytes / sizeof(X);
  static constexpr unsigned kInputSizes = is_short_float(kType) ? sizeof(X) : kAnySize;
  static constexpr unsigned kResultSizes = kInputSizes | sizeof(bool);
  static constexpr bool kIsCatalogue = true, kTakesExtras = true;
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

  // Of a wider type, it takes as many elements as fill a chunk.
  template <bool kIsInput>
  DYAD_DEVICE static Chunk convert_pack(DType other, Chunk chunk) {
    visit_conversion<kType, kIsInput>(other, [&]<DType kTo, DType kFrom> {
      chunk = convert_first<kTo, kFrom, kChunkBytes / larger(size_of(kTo), size_of(kFrom))>(chunk);
    });
    return chunk;
  }

  template <bool kIsInput>
  DYAD_DEVICE static void convert_tile(const Port& port, unsigned count) {
    visit_conversion<kType, kIsInput>(port.converted, [&]<DType kTo, DType kFrom> {
      convert_in_place<kTo, kFrom>(buffer_of(port), count);
    });
  }
};

// One op on operands that need no converting, for the direct kernels alone.
template <DType kType, OpId kId>
struct OneOpCompute : CatalogueCompute<kType> {
  static constexpr bool kIsCatalogue = false, kTakesExtras = kOp<kId>.extras.count > 0;
  static constexpr bool kNeedsRegisters =
      kType == DType::Float64 && set_of(kOp<kId>.kernel.cost) == OpSet::Heavy;
  template <OpSet kSet>
  static constexpr int kBlocks = kSet == OpSet::Heavy ? kOneHeavyOpBlocks : kOneLightOpBlocks;

  template <OpSet /*kSet*/, class Visitor>
  DYAD_DEVICE static void visit_op(OpChoice op, const Params& params, Chunk xs, Chunk ys, Visitor visitor) {
    PackOp<kId, kType, is_short_float(kType)>::visit(op, params, xs, ys, visitor);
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
const GpuKernels& kernels_of(bool converts) {
  constexpr OpSet kSet = set_of(kOp<kOp<kId>.kernel.owner>.kernel.cost);
  using Narrowest = std::conditional_t<kHasOwnKernel<kId>, OneOpCompute<kModule, kId>, Compute>;
  return converts ? kKernelsFor<Compute, kSet> : kKernelsFor<Compute, kSet, Narrowest>;
}

}  // namespace

template <>
const GpuKernels& catalogue_kernels<kModule>(OpId op, bool converts) {
  switch (op) {
#define DYAD_ROW(id, name, ...) \
  case OpId::name: return kernels_of<OpId::name>(converts);
    DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
  }
  DYAD_UNREACHABLE();
}

}  // namespace dyad::detail::gpu
