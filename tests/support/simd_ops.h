// Plain loops over simdOps::X::op, for an op and a type chosen at run time.
#pragma once

#include <ops/traits.h>

namespace dyad::test {

using SimdOpsLoop = void (*)(const char* x, const char* y, char* z, char* extras, int64_t count);

SimdOpsLoop find_simd_ops_loop(OpId op, DType type);

}  // namespace dyad::test
