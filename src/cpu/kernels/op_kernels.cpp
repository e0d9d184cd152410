// One kernel for each op and compute type, and a few that also convert as they load and store.
#include "cpu/kernels/row.h"

#if DYAD_HAS_VECTORS
#include "cpu/kernels/constant_divisor.h"
#include "cpu/kernels/short_rows.h"
#endif

namespace dyad::detail::cpu::DYAD_TARGET {
namespace {

template <OpId kId, DType kCompute, DType kStoredX, DType kStoredY, DType kStoredZ>
struct OpFunction {
  using Definition = DefinitionOf<kId>;
  static constexpr DType kX = kStoredX, kY = kStoredY, kZ = kStoredZ;
  static constexpr size_t kLanes =
      lane_count(size_of(kCompute), is_float(kCompute) && kHasForm<kId, kLongChain>);

  // If the op has a faster form for this constant y, calls use(f), where f(x) gives the result, and returns
  // true.
  template <class Use>
  DYAD_INLINE static bool try_constant_y([[maybe_unused]] Raw<kY> y, [[maybe_unused]] const Params& params,
                                         [[maybe_unused]] Use use) {
#if DYAD_HAS_VECTORS
    if constexpr (kHasForm<kId, kConstantDivisor> && is_integer(kCompute)) {
      if (y < 2 || (kCompute == DType::UInt64 && params.has_signed_input())) return false;
      const ConstantDivisor<Lanes<Raw<kY>, kLanes>> divisor(y);
      use([&](auto x) __attribute__((always_inline)) { return Definition::apply(x, divisor); });
      return true;
    }
#endif
    if constexpr (kHasForm<kId, kCheapPowers> && is_float(kCompute) && kZ == kCompute)
      return Definition::CheapPowers::try_with(y, use);
    return false;
  }

  DYAD_INLINE static auto apply(auto x, auto y, const Params& params) {
    if constexpr (kZ == DType::Bool) {
      using detail::to_bytes;
      return to_bytes<Lanes<Raw<kCompute>, kLanes>>(
          Definition::apply(convert<kCompute, kX>(x), convert<kCompute, kY>(y), params));
    } else if constexpr (kX == DType::BFloat16) {
      return join_bfloat16s(apply_op<kId, true>(split_bfloat16s(x), split_bfloat16s(y), params));
    } else if constexpr (kHasForm<kId, kHalves> && kX == DType::Float16 &&
                         requires { Definition::Halves::apply(from_half(x), from_half(y)); }) {
      return to_half(Definition::Halves::apply(from_half(x), from_half(y)));
    } else if constexpr (is_integer(kY) && is_float(kCompute)) {
      return Definition::IntegerY::apply(x, convert<kCompute, kY>(y));
    } else {
      const auto z = apply_op<kId, wants_coarse(kCompute, kZ)>(convert<kCompute, kX>(x),
                                                               convert<kCompute, kY>(y), params);
      return convert<kZ, kCompute>(z);
    }
  }
};

// Takes the first kernel offered that suits the call's types.
template <OpId kId, DType kCompute>
struct Choice {
  Types types;
  Kernel kernel{};

  template <DType kX, DType kY, DType kZ>
  DYAD_INLINE void offer() {
    constexpr DType kResult = kOp<kId>.family == Family::Bool ? DType::Bool : kZ;
    const auto suits = [](DType stored, DType actual) { return stored == kCompute || stored == actual; };
    if (kernel.run == nullptr && suits(kX, types.x) && suits(kY, types.y) && suits(kResult, types.z)) {
      using Function = OpFunction<kId, kCompute, kX, kY, kResult>;
      kernel = {run_row<Function>, {kX, kY, kResult}};
#if DYAD_HAS_VECTORS
      if constexpr (kHasForm<kId, kShortRows> && is_float(kCompute))
        kernel.run_short_rows = run_short_rows<Function>;
#endif
    }
  }
};

template <OpId kId, DType kCompute>
Kernel choose(Types types) {
  using enum DType;
  Choice<kId, kCompute> choice{types};
  if constexpr (DYAD_HAS_VECTORS && kCompute == Float32 && has_short_float_kernels(kOp<kId>.rule)) {
    choice.template offer<Float16, Float16, Float16>();
    choice.template offer<BFloat16, BFloat16, BFloat16>();
  }
  if constexpr (kCompute == Float32 && kHasForm<kId, kCoarse>) {
    choice.template offer<Float32, Float32, Float16>();
    choice.template offer<Float32, Float32, BFloat16>();
  }
  if constexpr (kCompute == UInt8 && kOp<kId>.family == Family::Bool)
    choice.template offer<Bool, Bool, Bool>();
  if constexpr (kHasForm<kId, kIntegerY>) choice.template offer<kCompute, Int32, kCompute>();
  choice.template offer<kCompute, kCompute, kCompute>();
  return choice.kernel;
}

template <OpId kId>
Kernel choose(DType compute, Types types) {
  Kernel kernel{};
  visit(compute, [&](auto type) {
    if constexpr (kHasKernel<kId, decltype(type)::kValue>)
      kernel = choose<kId, decltype(type)::kValue>(types);
  });
  return kernel;
}

}  // namespace

Kernel find_kernel(OpId kernel, DType compute, Types types) {
  switch (kernel) {
#define DYAD_ROW(id, name, ...) \
  case OpId::name: return choose<OpId::name>(compute, types);
    DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
    default: return {};
  }
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
