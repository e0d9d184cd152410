// One element of an op, computed inline.
#pragma once

#include <ops/extras.h>
#include <ops/float16.h>
#include <ops/traits.h>

namespace dyad::detail {

// What to read from memory for a T: any non-zero byte is a true bool.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <OpId kId, class X, class Y, class Z, class Extra>
struct ScalarOp {
  // A null `params` stands for zeros, and an unknown mode for mode 0: op has no way to refuse.
  DYAD_INLINE static Z op(X x, Y y, const Extra* params = nullptr) {
    constexpr Op kEntry = kOp<kId>;
    constexpr Types kTypes{kDType<X>, kDType<Y>, kDType<Z>};
    constexpr DType kCompute = compute_type(kEntry.rule, kTypes, kEntry.extras.count > 0);

    Params converted;
    const auto read = [params](int index, DType to) {
      return converted_bits<kDType<Extra>>(params + index, to);
    };
    make_params(kEntry, kTypes, kDType<Extra>, params == nullptr ? 0 : kEntry.extras.count, read, converted);

    constexpr bool kIsLong = runs_on_long_integers(kEntry, kTypes);
    constexpr DType kXAs = kIsLong ? unconverted(kDType<X>) : kDType<X>;
    constexpr DType kYAs = kIsLong ? unconverted(kDType<Y>) : kDType<Y>;
    constexpr OpId kKernel = kIsLong ? OpId::OnLongIntegers : kId;
    const auto a = convert<kCompute, kXAs>(Scalar<Raw<kXAs>>::load(&x));
    const auto b = convert<kCompute, kYAs>(Scalar<Raw<kYAs>>::load(&y));
    const auto result = apply_op<kKernel, wants_coarse(kCompute, kDType<Z>)>(
        kEntry.kernel.reversed ? b : a, kEntry.kernel.reversed ? a : b, converted);
    Z z;
    convert<kDType<Z>, kCompute>(result).store(&z);
    return z;
  }
};

// OpType's number in this family, or -1 unless it is a table's op on these types.
template <class OpType, Family kFamily, class X, class Y, class Z>
inline constexpr int kTableNumber = -1;

}  // namespace dyad::detail
