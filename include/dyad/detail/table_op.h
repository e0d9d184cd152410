// One element of a table's op, computed inline.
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

// OpType's number in this family, or -1 unless it is a table's op on these types.
template <class OpType, Family kFamily, class X, class Y, class Z>
inline constexpr int kTableNumber = -1;

}  // namespace dyad::detail
