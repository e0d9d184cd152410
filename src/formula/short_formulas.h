// NumPy's functions that need no kernel, since a few ops give their results. Each is a ShortFormula.
#pragma once

#include "formula/typer.h"

namespace dyad::detail::short_formulas {

using Operands = std::span<const TypedTerm>;
using Parameters = std::span<const double>;

inline TypedTerm logical_not(Typer& typer, Operands x, Parameters /*none*/) {
  return typer.apply(OpId::EqualTo, {x[0], typer.number(false)});
}

inline TypedTerm invert(Typer& typer, Operands x, Parameters none) {
  const DType type = own_type(x[0].what);
  if (type == DType::Bool) return logical_not(typer, x, none);
  const bool is_unsigned = is_integer(type) && !is_signed_integer(type) && !x[0].what.is_number();
  const TypedTerm ones =
      is_unsigned ? typer.number(~uint64_t{0} >> (64 - 8 * size_of(type))) : typer.number(-1);
  if (is_float(type))
    refuse(fmt::format("invert: x is {}, but a bitwise op takes integers; convert it first", name_of(type)),
           Error::Cause::Type);
  return typer.apply(OpId::LogicalXor, {x[0], ones});
}

}  // namespace dyad::detail::short_formulas
