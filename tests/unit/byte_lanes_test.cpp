// The GPU's four lanes in a word give what one lane does, for every pair of bytes.
#include "cuda/byte_lanes.h"

#include <ops/traits.h>

#include "unit/support.h"

namespace dyad::test {
namespace {

template <OpId kId, DType kType>
int count_wrong_lanes() {
  int wrong = 0;
  if constexpr (kHasKernel<kId, kType>) {
    using T = Raw<kType>;
    using Lanes = gpu::ByteLanes<T>;
    Params params{};
    params.extra[0] = 3;
    for (uint32_t pair = 0; pair < 1 << 16; ++pair) {
      // Each lane meets every pair, beside other neighbours.
      const auto x = Lanes::of((pair & 0xff) * 0x01010101 ^ 0x00ff8017);
      const auto y = Lanes::of((pair >> 8) * 0x01010101 ^ 0x7f00c1ff);
      const Lanes z = apply_op<kId>(x, y, params);
      for (int i = 0; i < 4; ++i)
        wrong += apply_op<kId>(Scalar<T>(x.lane(i)), Scalar<T>(y.lane(i)), params).value == z.lane(i) ? 0 : 1;
    }
  }
  return wrong;
}

TEST_CASE("every 8-bit op gives the same bits on the bytes of a word as on one byte") {
#define DYAD_ROW(id, name, ...) \
  CHECK(count_wrong_lanes<OpId::name, DType::Int8>() + count_wrong_lanes<OpId::name, DType::UInt8>() == 0);
  DYAD_CATALOGUE(DYAD_ROW)
#undef DYAD_ROW
}

}  // namespace
}  // namespace dyad::test
