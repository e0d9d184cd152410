// The rows of loops/legacy_ops.h as data and as types.
#pragma once

#include <dyad/detail/typing.h>
#include <loops/legacy_ops.h>
#include <ops/definitions/arithmetic.h>
#include <ops/definitions/bitwise.h>
#include <ops/definitions/comparison.h>
#include <ops/definitions/division.h>
#include <ops/definitions/transcendental.h>

namespace dyad::detail {

inline constexpr int kMaxExtras = Params::kValues + 1;  // and a mode

struct Extras {
  uint8_t count;
  bool required, has_mode;

  DYAD_INLINE static constexpr Extras none() { return {0, false, false}; }
  DYAD_INLINE static constexpr Extras optional(uint8_t count) { return {count, false, false}; }
  DYAD_INLINE static constexpr Extras needs(uint8_t count) { return {count, true, false}; }
  DYAD_INLINE static constexpr Extras ending_in_mode(uint8_t count) { return {count, true, true}; }
};

// A row's position in the three tables together.
enum class OpId : uint8_t {
#define DYAD_ROW(number, name, ...) name,
  DYAD_ALL_OPS(DYAD_ROW)
#undef DYAD_ROW
      Custom
};
inline constexpr int kOpCount = static_cast<int>(OpId::Custom);

struct Op {
  OpId id;
  OpId kernel;    // the first row with the same definition; aliases and reversals share its code
  bool reversed;  // the kernel takes y first
  Family family;
  Rule rule;
  Extras extras;
};

inline constexpr Op kCustomOp{OpId::Custom, OpId::Custom, false, Family::Transform, Rule::Custom, {}};

template <class Definition>
struct Unreversed {
  using type = Definition;
};
template <class Definition>
struct Unreversed<ops::Reversed<Definition>> {
  using type = Definition;
};

template <class Definition>
DYAD_INLINE constexpr OpId first_row_of() {
#define DYAD_ROW(number, name, ...) \
  if (std::is_same_v<Definition, Unreversed<ops::name>::type>) return OpId::name;
  DYAD_ALL_OPS(DYAD_ROW)
#undef DYAD_ROW
  return OpId::Custom;
}

template <OpId kId>
struct Row;

#define DYAD_FAMILY_ROW(family, number, name, rule, extras)                           \
  template <>                                                                         \
  struct Row<OpId::name> {                                                            \
    using Definition = Unreversed<ops::name>::type;                                   \
    static constexpr Op kOp{OpId::name,                                               \
                            first_row_of<Definition>(),                               \
                            !std::is_same_v<Definition, ops::name>,                   \
                            Family::family,                                           \
                            Rule::rule,                                               \
                            Extras::extras};                                          \
    static_assert(Extras::extras.count - Extras::extras.has_mode <= Params::kValues); \
  };
#define DYAD_TRANSFORM_ROW(...) DYAD_FAMILY_ROW(Transform, __VA_ARGS__)
#define DYAD_INT_ROW(...) DYAD_FAMILY_ROW(Int, __VA_ARGS__)
#define DYAD_BOOL_ROW(...) DYAD_FAMILY_ROW(Bool, __VA_ARGS__)
DYAD_TRANSFORM_OPS(DYAD_TRANSFORM_ROW)
DYAD_INT_OPS(DYAD_INT_ROW)
DYAD_BOOL_OPS(DYAD_BOOL_ROW)
#undef DYAD_BOOL_ROW
#undef DYAD_INT_ROW
#undef DYAD_TRANSFORM_ROW
#undef DYAD_FAMILY_ROW

// Whether this row owns a kernel that computes in this type.
template <OpId kId, DType kCompute>
inline constexpr bool kHasKernel = Row<kId>::kOp.kernel ==
                                   kId&& can_compute_in(Row<kId>::kOp.family, Row<kId>::kOp.rule, kCompute);

// Whether float16 and bfloat16 get kernels that convert as they load and store. Real ops spend too long
// computing for that to be worth the code.
DYAD_INLINE constexpr bool has_short_float_kernels(Rule rule) { return rule != Rule::Real; }

// Roughly, in additions.
template <class Definition>
DYAD_INLINE constexpr int cost_of() {
  if constexpr (requires { Definition::kCost; }) return Definition::kCost;
  return 1;
}

template <class Definition>
concept HasLongChain = std::is_base_of_v<ops::LongChain, Definition>;

template <class Definition>
concept HasCoarse = requires {
  typename Definition::Coarse;
};

DYAD_INLINE constexpr bool wants_coarse(DType compute, DType z) {
  return compute == DType::Float32 && is_short_float(z);
}

// Runs a definition on lanes of its compute type. A bool op's mask becomes lanes of 0 and 1.
template <class Definition, bool kCoarse = false, class V>
DYAD_INLINE V apply(V x, V y, [[maybe_unused]] const Params& params) {
  if constexpr (kCoarse && HasCoarse<Definition>) {
    return apply<typename Definition::Coarse>(x, y, params);
  } else if constexpr (requires { Definition::apply(x, y); }) {
    return Definition::apply(x, y);
  } else if constexpr (std::is_same_v<decltype(Definition::apply(x, y, params)), V>) {
    return Definition::apply(x, y, params);
  } else {
    return select(Definition::apply(x, y, params), V(1), 0);
  }
}

}  // namespace dyad::detail
