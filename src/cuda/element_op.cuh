// Any op and any conversion, on one element whose bits are the low ones of a word.
#pragma once

#include <ops/convert.h>
#include <ops/traits.h>

namespace dyad::detail::gpu {

template <DType kType>
DYAD_INLINE Scalar<Raw<kType>> from_word(uint64_t word) {
  return ieee::bit_cast<Raw<kType>>(static_cast<UnsignedOfSize<size_of(kType)>>(word));
}

template <class T>
DYAD_INLINE uint64_t to_word(Scalar<T> element) {
  return unsigned_bits_of(element).value;
}

// kResult is the type that the op's kernel gives; see fusion/kernel_result.h.
template <OpId kId, DType kCompute, DType kResult>
DYAD_INLINE uint64_t apply_to_words(uint64_t x, uint64_t y, const Params& params) {
  if constexpr (kOp<kId>.family == Family::Bool) {
    return DefinitionOf<kId>::apply(from_word<kCompute>(x), from_word<kCompute>(y), params) ? 1 : 0;
  } else {
    return to_word(convert<kResult, kCompute>(
        apply_op < kId, kResult != kCompute > (from_word<kCompute>(x), from_word<kCompute>(y), params)));
  }
}

// Calls visitor<compute, result>() if the op has a kernel for these types. A bool op has its compute type for
// both.
template <OpId kId, class Visitor>
DYAD_INLINE void visit_kernel_types(DType compute, DType result, Visitor visitor) {
  visit(compute, [&](auto type) {
    constexpr DType kCompute = decltype(type)::kValue;
    if constexpr (kHasKernel<kId, kCompute>) {
      if constexpr (kCompute == DType::Float32 && kHasForm<kId, kCoarse>) {
        if (result == DType::Float16) return visitor.template operator()<kCompute, DType::Float16>();
        if (result == DType::BFloat16) return visitor.template operator()<kCompute, DType::BFloat16>();
      }
      visitor.template operator()<kCompute, kCompute>();
    }
  });
}

}  // namespace dyad::detail::gpu
