// Kernels that take a block to or from the compute type.
#include "cpu/kernels/row.h"

namespace dyad::detail::cpu::DYAD_TARGET {
namespace {

template <DType kTo, DType kFrom>
struct Conversion {
  static constexpr DType kX = kFrom, kY = kFrom, kZ = kTo;
  static constexpr size_t kLanes = lane_count(larger(size_of(kTo), size_of(kFrom)), false);

  DYAD_INLINE static auto apply(auto /*x*/, auto y, const Params& /*params*/) {
    return convert<kTo, kFrom>(y);
  }
};

// Between integers, only the sign of a source that widens matters.
DYAD_INLINE constexpr DType signless(DType type, bool sign_matters) {
  return is_integer(type) && !sign_matters ? integer_type(log2_size_of(type), false) : type;
}

}  // namespace

RowKernel find_converter(DType to, DType from) {
  RowKernel converter = nullptr;
  visit(to, [&](auto to_tag) {
    visit(from, [&](auto from_tag) {
      constexpr DType kTo = decltype(to_tag)::kValue;
      constexpr DType kFrom = decltype(from_tag)::kValue;
      if constexpr (is_conversion(kTo, kFrom)) {
        converter = run_row<Conversion<signless(kTo, is_float(kFrom)),
                                       signless(kFrom, is_float(kTo) || size_of(kTo) > size_of(kFrom))>>;
      }
    });
  });
  return converter;
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
