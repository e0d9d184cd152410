// Compiled to contract products into fused operations, as a caller's default flags may. It uses no library
// template, of which the linker might then keep a copy that needs FMA.
#include "support/simd_ops.h"

#include <ops/ops.h>

namespace dyad::test {
namespace {

using namespace detail;

template <class OpType, class T, class Z>
void loop(const char* x, const char* y, char* z, char* extras, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    reinterpret_cast<Z*>(z)[i] = OpType::op(reinterpret_cast<const T*>(x)[i],
                                            reinterpret_cast<const T*>(y)[i], reinterpret_cast<T*>(extras));
  }
}

template <class T>
SimdOpsLoop loop_of(OpId op) {
  switch (op) {
#define DYAD_ROW(number, name, ...) \
  case OpId::name: return loop<simdOps::name<T, T, T>, T, T>;
    DYAD_TRANSFORM_OPS(DYAD_ROW)
#undef DYAD_ROW
#define DYAD_ROW(number, name, ...) \
  case OpId::name: return loop<simdOps::name<T, bool>, T, bool>;
    DYAD_BOOL_OPS(DYAD_ROW)
#undef DYAD_ROW
#define DYAD_ROW(number, name, ...)                                           \
  case OpId::name:                                                            \
    if constexpr (is_integer(kDType<T>)) return loop<simdOps::name<T>, T, T>; \
    return nullptr;
    DYAD_INT_OPS(DYAD_ROW)
#undef DYAD_ROW
    default: return nullptr;
  }
}

}  // namespace

SimdOpsLoop find_simd_ops_loop(OpId op, DType type) {
  SimdOpsLoop found = nullptr;
  visit(type, [&](auto tag) { found = loop_of<TypeOf<decltype(tag)::kValue>>(op); });
  return found;
}

}  // namespace dyad::test
