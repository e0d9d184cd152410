// The eleven reductions, each as a few steps around a tree of Add, Multiply, MaxPairwise or MinPairwise.
#pragma once

#include "formula/typer.h"

namespace dyad::detail {

// `wanted` is the type that the result will be converted to, or None. Throws dyad::Error.
TypedTerm add_reduction(Typer& typer, Reduction reduction, const TypedTerm& x, std::span<const double> extras,
                        DType wanted);

// Gives the domain's axes as the extras list them, or throws the dyad::Error that a reduction would.
Domain domain_for(Reduction reduction, Extents shape, std::span<const double> extras);

}  // namespace dyad::detail
