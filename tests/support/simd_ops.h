// Plain loops over simdOps::X::op, for an op and a type chosen at run time.
#pragma once

#include <dyad/detail/op_table.h>

namespace dyad::test {

using SimdOpsLoop = void (*)(const char* x, const char* y, char* z, char* extras, int64_t count);

SimdOpsLoop find_simd_ops_loop(detail::OpId op, detail::DType type);

}  // namespace dyad::test
