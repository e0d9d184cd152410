// The tables' ops as libnd4j-style classes: simdOps::Pow<X, Y, Z>::op(x, y, params) gives the bits that
// the engine gives, on the host and on the device.
#pragma once

#include <dyad/detail/extras.h>
#include <dyad/float16.h>

namespace dyad::detail {

// What to read from memory for a T: any non-zero byte is a true bool.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <OpId kId, class X, class Y, class Z, class Extra>
struct TableOp {
  // A null `params` stands for zeros, and an unknown mode for mode 0: op has no way to refuse.
  DYAD_INLINE static Z op(X x, Y y, const Extra* params = nullptr) {
    constexpr Op kOp = Row<kId>::kOp;
    constexpr Types kTypes{kDType<X>, kDType<Y>, kDType<Z>};
    constexpr DType kCompute = compute_type(kOp.rule, kTypes, kOp.extras.count > 0);

    Params converted;
    const auto read = [params](int index, DType to) {
      return converted_bits<kDType<Extra>>(params + index, to);
    };
    make_params(kOp, kTypes, kDType<Extra>, params == nullptr ? 0 : kOp.extras.count, read, converted);

    const auto a = convert<kCompute, kDType<X>>(Scalar<Raw<kDType<X>>>::load(&x));
    const auto b = convert<kCompute, kDType<Y>>(Scalar<Raw<kDType<Y>>>::load(&y));
    const auto result = apply<typename Row<kId>::Definition, wants_coarse(kCompute, kDType<Z>)>(
        kOp.reversed ? b : a, kOp.reversed ? a : b, converted);
    Z z;
    convert<kDType<Z>, kCompute>(result).store(&z);
    return z;
  }
};

template <class OpType, Family kFamily, class X, class Y, class Z>
inline constexpr int kTableNumber = -1;

}  // namespace dyad::detail

#define DYAD_SIMD_OP(number, name, family, parameters, arguments, Y, Z, Extra)                       \
  namespace simdOps {                                                                                \
  template <DYAD_UNPACK parameters>                                                                  \
  class name : public dyad::detail::TableOp<dyad::detail::OpId::name, X, Y, Z, Extra> {};            \
  }                                                                                                  \
  namespace dyad::detail {                                                                           \
  template <DYAD_UNPACK parameters>                                                                  \
  inline constexpr int kTableNumber<simdOps::name<DYAD_UNPACK arguments>, Family::family, X, Y, Z> = \
      (number);                                                                                      \
  }
#define DYAD_UNPACK(...) __VA_ARGS__
#define DYAD_TRANSFORM_ROW(number, name, ...) \
  DYAD_SIMD_OP(number, name, Transform, (class X, class Y, class Z), (X, Y, Z), Y, Z, Z)
#define DYAD_INT_ROW(number, name, ...) DYAD_SIMD_OP(number, name, Int, (class X), (X), X, X, X)
#define DYAD_BOOL_ROW(number, name, ...) DYAD_SIMD_OP(number, name, Bool, (class X, class Z), (X, Z), X, Z, X)
DYAD_TRANSFORM_OPS(DYAD_TRANSFORM_ROW)
DYAD_INT_OPS(DYAD_INT_ROW)
DYAD_BOOL_OPS(DYAD_BOOL_ROW)
#undef DYAD_BOOL_ROW
#undef DYAD_INT_ROW
#undef DYAD_TRANSFORM_ROW
#undef DYAD_UNPACK
#undef DYAD_SIMD_OP
