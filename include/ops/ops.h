// The tables' ops as libnd4j-style classes: simdOps::Pow<X, Y, Z>::op(x, y, params) gives the bits that
// the engine gives, on the host and on the device. This file belongs with include/loops, but libnd4j
// has it at this path.
#pragma once

#include <loops/legacy_ops.h>
#include <ops/scalar_op.h>

// libnd4j has these two as global names. Define DYAD_NO_GLOBAL_NAMES if another library has them too.
#ifndef DYAD_NO_GLOBAL_NAMES
using dyad::float16;       // NOLINT(misc-unused-using-decls)
#ifndef OPENBLAS_CONFIG_H  // OpenBLAS has a bfloat16 of its own.
using dyad::bfloat16;      // NOLINT(misc-unused-using-decls)
#endif
#endif

#define DYAD_SIMD_OP(number, name, family, parameters, arguments, Y, Z, Extra)                       \
  namespace simdOps {                                                                                \
  template <DYAD_UNPACK parameters>                                                                  \
  class name : public dyad::detail::ScalarOp<dyad::OpId::name, X, Y, Z, Extra> {};                   \
  }                                                                                                  \
  namespace dyad::detail {                                                                           \
  template <DYAD_UNPACK parameters>                                                                  \
  inline constexpr int kTableNumber<simdOps::name<DYAD_UNPACK arguments>, Family::family, X, Y, Z> = \
      (number);                                                                                      \
  }
#define DYAD_UNPACK(...) __VA_ARGS__
#define DYAD_TRANSFORM_ROW(number, name) \
  DYAD_SIMD_OP(number, name, Transform, (class X, class Y, class Z), (X, Y, Z), Y, Z, Z)
#define DYAD_INT_ROW(number, name) DYAD_SIMD_OP(number, name, Int, (class X), (X), X, X, X)
#define DYAD_BOOL_ROW(number, name) DYAD_SIMD_OP(number, name, Bool, (class X, class Z), (X, Z), X, Z, X)
DYAD_TRANSFORM_OPS(DYAD_TRANSFORM_ROW)
DYAD_INT_OPS(DYAD_INT_ROW)
DYAD_BOOL_OPS(DYAD_BOOL_ROW)
#undef DYAD_BOOL_ROW
#undef DYAD_INT_ROW
#undef DYAD_TRANSFORM_ROW
#undef DYAD_UNPACK
#undef DYAD_SIMD_OP
