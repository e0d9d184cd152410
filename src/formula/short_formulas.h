// The functions that need no kernel, since a few ops give their results. Each is a ShortFormula.
#pragma once

#include "formula/functions.h"

namespace dyad::detail::short_formulas {

using Operands = std::span<const TypedTerm>;
using Parameters = std::span<const double>;
using Signature = std::remove_pointer_t<ShortFormula>;

Signature logical_not, invert, sign, signbit, copysign, trunc, square, reciprocal, radians, degrees;
Signature isnan, isinf, isfinite, clip, fmax, fmin, nan_to_num;
// Its extras are the relative and the absolute tolerance.
Signature isclose;
// This is the round of C++ and ND4J. NumPy's takes a tie to the even integer, as rint does.
Signature round_half_away;

}  // namespace dyad::detail::short_formulas
