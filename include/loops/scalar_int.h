// Shifts, rotations and other ops on integers, by a scalar. scalar.h has the members.
#pragma once

#include <loops/scalar.h>

namespace functions::scalar {

// Runs sd::scalar::IntOps on one integer type.
template <class X>
class ScalarIntTransform : public ScalarMembers<dyad::Family::Int, X, X, X, X> {};

}  // namespace functions::scalar
