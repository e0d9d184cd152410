// Whole ops on one element, which a generated kernel calls when an op leaves its usual path. nvcc makes PTX
// of this file, and the library carries that as text; see whole_ops.h.
#include <ops/convert.h>
#include <ops/traits.h>

// The mangled name has the three numbers. An element's bits are the low ones of its word, and `signs` has a
// bit for each operand that was signed. kResult is the type that the op's kernel gives; see
// fusion/kernel_result.h.
template <int kId, int kCompute, int kResult>
__device__ __attribute__((noinline)) uint64_t dyad_whole_op(uint64_t x, uint64_t y, uint32_t signs) {
  using namespace dyad;
  using namespace detail;
  using T = Raw<DType(kCompute)>;
  const auto in = [](uint64_t word) { return Scalar<T>(ieee::bit_cast<T>(UnsignedOfSize<sizeof(T)>(word))); };
  Params params{};
  params.x_is_signed = (signs & 1) != 0;
  params.y_is_signed = (signs & 2) != 0;
  const Scalar<T> z = apply_op<OpId(kId), (kResult != kCompute)>(in(x), in(y), params);
  return unsigned_bits_of(convert<DType(kResult), DType(kCompute)>(z)).value;
}

namespace dyad::detail::gpu {

using WholeOp = uint64_t (*)(uint64_t, uint64_t, uint32_t);

// Cheap ops have one path, and so do all integer ops but Pow.
template <OpId kId>
__device__ void find_whole_op(DType compute, DType result, WholeOp& found) {
  visit(compute, [&](auto type) {
    constexpr DType kCompute = decltype(type)::kValue;
    if constexpr (kHasKernel<kId, kCompute> && (kId == OpId::Pow || kId == OpId::Ldexp ||
                                                (is_float(kCompute) && kOp<kId>.kernel.cost > 1))) {
      found = dyad_whole_op<int(kId), int(kCompute), int(kCompute)>;
      if constexpr (kCompute == DType::Float32 && kHasForm<kId, kCoarse>) {
        if (result == DType::Float16) found = dyad_whole_op<int(kId), int(kCompute), int(DType::Float16)>;
        if (result == DType::BFloat16) found = dyad_whole_op<int(kId), int(kCompute), int(DType::BFloat16)>;
      }
    }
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
