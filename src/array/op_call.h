// One op on arrays and numbers, restated for the engine. Single and batched calls share it.
#pragma once

#include <dyad/any_calls.h>

#include "array/numbers.h"

namespace dyad::detail {

// Throws a dyad::Error for an id that is in no row, another count of operands, or more extras than the op
// takes. A surplus extra may have been meant as an operand, so only the C and legacy interfaces ignore one.
const Op& checked_op(OpId id, size_t extra_count, size_t operand_count = 2);

// These are dyad::apply for an op that has been checked. One of one operand takes that as both x and y.
AnyArray apply_checked(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y,
                       const CallOptions& options);
void apply_checked(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
                   const CallOptions& options);

// Chooses the types for a given z, and applies the strict setting.
CallTypes check_call(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
                     bool has_extras);

}  // namespace dyad::detail
