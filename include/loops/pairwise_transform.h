#pragma once

#include <dyad/detail/legacy.h>

namespace functions::pairwise_transforms {

// Runs sd::pairwise::Ops on any three types. Extra parameters have type Z. The members are exec,
// executeCudaShaped and intermediateShaped, in dyad/detail/legacy.h.
template <class X, class Y, class Z>
class PairWiseTransform : public dyad::detail::LegacyTransform<dyad::detail::Family::Transform, X, Y, Z, Z> {
};

}  // namespace functions::pairwise_transforms
