// Comparisons with a scalar, and other ops with a bool result. scalar.h has the members.
#pragma once

#include <loops/scalar.h>

namespace functions::scalar {

// Runs sd::scalar::BoolOps on an array, a scalar and extra parameters of type X. Z is bool.
template <class X, class Z>
class ScalarBoolTransform : public ScalarMembers<dyad::Family::Bool, X, X, Z, X> {};

}  // namespace functions::scalar
