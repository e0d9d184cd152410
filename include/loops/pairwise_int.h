#pragma once

#include <dyad/detail/legacy.h>

using namespace simdOps;  // programs written for libnd4j rely on this

namespace functions::pairwise_transforms {

// Runs sd::pairwise::IntOps on one integer type. The members are exec, executeCudaShaped and
// intermediateShaped, in dyad/detail/legacy.h.
template <class X>
class PairWiseIntTransform : public dyad::detail::LegacyTransform<dyad::detail::Family::Int, X, X, X, X> {};

}  // namespace functions::pairwise_transforms
