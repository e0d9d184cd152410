// Cuts steps that need no reduction into passes of one shape.
#pragma once

#include "formula/passes.h"

namespace dyad::detail {

// Gives passes that leave the values `keeps` in temporary arrays, and then write these outputs, all of which
// have one shape. `is_stored` marks the values that are in memory already.
std::vector<PassOutline> cut_plain_passes(const TypedFormula& formula, const std::vector<bool>& is_stored,
                                          std::span<const int> keeps, std::span<const int> outputs);

}  // namespace dyad::detail
