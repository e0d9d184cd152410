#include "fusion/traced_ops.h"

#include <ops/convert.h>
#include <ops/traits.h>

#include "fusion/known_exponent.h"
#include "fusion/traced_lanes.h"

namespace dyad::detail {
namespace {

using tracing::Traced;

// Pow's definition asks about its exponent in ways that have no one usual answer, so this picks among its
// paths.
template <bool kIsCoarse, class V>
V trace_power(V x, V y, std::optional<double> exponent) {
  V result = x;
  const auto use = [&](auto power) { result = power(x); };
  if (exponent && (kIsCoarse ? try_cheap_coarse_power(*exponent, use)
                             : *exponent == 1 || try_cheap_power(*exponent, use)))
    return result;
  // These are the exponents for which Pow has a formula.
  if (!exponent) all(y != 2 && y != 3 && abs(y) != 0.5 && abs(y) != 1 && y != -2);
  return pow_by_logarithm<std::conditional_t<kIsCoarse, CoarsePower, PrecisePower>>(x, y);
}

// These have the bits of the definitions, with all but two instructions depending on y alone. So they are
// cheaper where y is a limit that a loop never changes, which took a fifth off a formula that clips pixels.
template <bool kIsMax, class V>
V trace_extreme(V x, V y) {
  const V sign_or_nan = select(is_nan(y), V(kNaN), from_bits<V>(bits_of(y) & Format<V>::kSign));
  if constexpr (kIsMax) return max(y, x) + sign_or_nan;
  return from_bits<V>(bits_of(min(y, x)) | bits_of(sign_or_nan));
}

template <OpId kId, DType kCompute>
int trace_op_in(const Instruction& instruction, int x_node, int y_node) {
  using V = Traced<Raw<kCompute>>;
  const V x = V::of_node(x_node);
  const V y = V::of_node(y_node);
  if constexpr (kOp<kId>.kernel.iterates() || (kId == OpId::Pow && !is_float(kCompute))) {
    tracing::builder->give_up();
    return x_node;
  } else if constexpr (kOp<kId>.family == Family::Bool) {
    return tracing::to_bytes<V>(DefinitionOf<kId>::apply(x, y, instruction.params)).node;
  } else if constexpr ((kId == OpId::MaxPairwise || kId == OpId::MinPairwise) && is_float(kCompute)) {
    return trace_extreme<(kId == OpId::MaxPairwise)>(x, y).node;
  } else if constexpr (kId == OpId::Pow) {
    const std::optional<double> exponent = known_exponent(instruction.params);
    if constexpr (kCompute == DType::Float32) {
      if (instruction.result != kCompute)
        return trace_conversion(*tracing::builder, instruction.result, kCompute,
                                trace_power<true>(x, y, exponent).node);
    }
    return trace_power<false>(x, y, exponent).node;
  } else {
    static_assert(!kHasForm<kId, kCoarse>);
    return apply_op<kId>(x, y, instruction.params).node;
  }
}

template <OpId kId>
int trace_op_of(const Instruction& instruction, int x, int y) {
  int node = -1;
  visit(instruction.type, [&](auto type) {
    if constexpr (kHasKernel<kId, decltype(type)::kValue>)
      node = trace_op_in<kId, decltype(type)::kValue>(instruction, x, y);
  });
  return node;
}

}  // namespace

int trace_op(TraceBuilder& builder, const Instruction& instruction, int x, int y) {
  tracing::builder = &builder;
  switch (instruction.op) {
#define DYAD_ROW(id, name, ...) \
  case OpId::name: return trace_op_of<OpId::name>(instruction, x, y);
    DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
    default: DYAD_UNREACHABLE();
  }
}

int trace_conversion(TraceBuilder& builder, DType to, DType from, int x) {
  tracing::builder = &builder;
  visit(to, [&](auto to_tag) {
    visit(from, [&](auto from_tag) {
      constexpr DType kTo = decltype(to_tag)::kValue;
      constexpr DType kFrom = decltype(from_tag)::kValue;
      if constexpr (is_conversion(kTo, kFrom)) x = convert<kTo, kFrom>(Traced<Raw<kFrom>>::of_node(x)).node;
    });
  });
  return x;
}

}  // namespace dyad::detail
