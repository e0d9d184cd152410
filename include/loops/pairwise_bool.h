#pragma once

#include <dyad/detail/legacy.h>

using namespace simdOps;  // programs written for libnd4j rely on this

namespace functions::pairwise_transforms {

// Runs sd::pairwise::BoolOps on inputs and extra parameters of type X; Z is bool. The members are exec,
// executeCudaShaped and intermediateShaped, in dyad/detail/legacy.h.
template <class X, class Z>
class PairWiseBoolTransform : public dyad::detail::LegacyTransform<dyad::detail::Family::Bool, X, X, Z, X> {};

}  // namespace functions::pairwise_transforms
