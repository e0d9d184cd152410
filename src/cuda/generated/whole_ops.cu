// Whole ops on one element, which a generated kernel calls when an op leaves its usual path. nvcc makes PTX
// of this file, and the library carries that as text; see whole_ops.h.
#include "cuda/element_op.cuh"

// The mangled name has the three numbers. `signs` has a bit for each operand that was signed.
template <int kId, int kCompute, int kResult>
__device__ __attribute__((noinline)) uint64_t dyad_whole_op(uint64_t x, uint64_t y, uint32_t signs) {
  using namespace dyad;
  detail::Params params{};
  params.x_is_signed = (signs & 1) != 0;
  params.y_is_signed = (signs & 2) != 0;
  return detail::gpu::apply_to_words<static_cast<OpId>(kId), static_cast<DType>(kCompute),
                                     static_cast<DType>(kResult)>(x, y, params);
}

namespace dyad::detail::gpu {

using WholeOp = uint64_t (*)(uint64_t, uint64_t, uint32_t);

// Cheap ops have one path, and so do all integer ops but Pow.
template <OpId kId>
__device__ void find_whole_op(DType compute, DType result, WholeOp& found) {
  visit_kernel_types<kId>(compute, result, [&]<DType kCompute, DType kResult> {
    if constexpr (kId == OpId::Pow || kId == OpId::Ldexp || (is_float(kCompute) && kOp<kId>.kernel.cost > 1))
      found = dyad_whole_op<static_cast<int>(kId), static_cast<int>(kCompute), static_cast<int>(kResult)>;
  });
}

// This never runs. Taking the functions' addresses makes nvcc keep them, with their parameters as they are
// declared.
__global__ void keep_whole_ops(DType compute, DType result, WholeOp* found) {
#define DYAD_ROW(id, name, ...) find_whole_op<OpId::name>(compute, result, found[id]);
  DYAD_CATALOGUE(DYAD_ROW)
#undef DYAD_ROW
}

}  // namespace dyad::detail::gpu
