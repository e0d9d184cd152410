// Joins the catalogue's rows to their definitions, for the loops that build kernels from them.
#pragma once

#include <ops/catalogue.h>
#include <ops/definitions/activation.h>
#include <ops/definitions/arithmetic.h>
#include <ops/definitions/bitwise.h>
#include <ops/definitions/comparison.h>
#include <ops/definitions/division.h>
#include <ops/definitions/long_integers.h>
#include <ops/definitions/mixed_signs.h>
#include <ops/definitions/one_operand.h>
#include <ops/definitions/transcendental.h>

namespace dyad::detail {

template <OpId kId>
struct OwnDefinition;

// An alias has no definition of its name, so its type stays incomplete and is never used.
#define DYAD_ROW(id, name, ...)      \
  namespace ops {                    \
  struct name;                       \
  }                                  \
  template <>                        \
  struct OwnDefinition<OpId::name> { \
    using type = ops::name;          \
  };
DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW

template <OpId kId>
using DefinitionOf = typename OwnDefinition<kOp<kId>.kernel.owner>::type;

template <OpId kId, FastForm kForm>
inline constexpr bool kHasForm = (kOp<kOp<kId>.kernel.owner>.kernel.forms & kForm) != 0;

// Whether this op owns a kernel that computes in this type.
template <OpId kId, DType kCompute>
inline constexpr bool kHasKernel = kOp<kId>.kernel.owner == kId && kOp<kId>.arity < 3 &&
                                   can_compute_in(kOp<kId>.family, kOp<kId>.rule, kCompute);

// Whether float16 and bfloat16 get kernels that convert as they load and store. Real ops spend too long
// computing for that to be worth the code.
DYAD_INLINE constexpr bool has_short_float_kernels(Rule rule) { return rule != Rule::Real; }

DYAD_INLINE constexpr bool wants_coarse(DType compute, DType z) {
  return compute == DType::Float32 && is_short_float(z);
}

// Runs an op's definition on lanes of its compute type. A bool op's mask becomes lanes of 0 and 1.
template <OpId kId, bool kWantsCoarse = false, class V>
DYAD_INLINE V apply_op([[maybe_unused]] V x, V y, [[maybe_unused]] const Params& params) {
  using Definition = DefinitionOf<kId>;
  if constexpr (kOp<kId>.arity == 1) {
    return Definition::apply(y);
  } else if constexpr (kWantsCoarse && kHasForm<kId, kCoarse>) {
    return Definition::Coarse::apply(x, y);
  } else if constexpr (requires { Definition::apply(x, y); }) {
    if constexpr (kOp<kId>.rule == Rule::Value && std::is_same_v<Element<V>, uint64_t>) {
      if (params.has_signed_input()) return ops::MixedSigns<V>(x, y, params).apply(Definition{});
    }
    return Definition::apply(x, y);
  } else if constexpr (std::is_same_v<decltype(Definition::apply(x, y, params)), V>) {
    return Definition::apply(x, y, params);
  } else {
    return select(Definition::apply(x, y, params), V(1), 0);
  }
}

}  // namespace dyad::detail
