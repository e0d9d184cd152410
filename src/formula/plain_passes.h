// Cuts steps that need no reduction into passes of one shape.
#pragma once

#include "formula/passes.h"

namespace dyad::detail {

// Lists, in the formula's order, the steps that must be computed for these values. `is_stored` marks the
// values that are in memory already.
std::vector<int> steps_for(const TypedFormula& formula, const std::vector<bool>& is_stored,
                           std::span<const int> values);

// Gives passes that leave the values `keeps` in temporary arrays, and then write these outputs, all of which
// have one shape.
std::vector<PassOutline> cut_plain_passes(const TypedFormula& formula, const std::vector<bool>& is_stored,
                                          std::span<const int> keeps, std::span<const int> outputs);

}  // namespace dyad::detail
