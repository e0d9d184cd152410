// One op on arrays and numbers, restated for the engine. Single and batched calls share it.
#pragma once

#include <dyad/any_calls.h>

#include "array/numbers.h"

namespace dyad::detail {

// Throws a dyad::Error for an id that is in no row, or for more extras than the op takes. A surplus extra may
// have been meant as an operand, so only the C and legacy interfaces ignore one.
const Op& checked_op(OpId id, size_t extra_count);

// Chooses the types for a given z, and applies the strict setting.
CallTypes check_call(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
                     bool has_extras);

}  // namespace dyad::detail
