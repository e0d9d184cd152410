#include "formula/short_formulas.h"

#include <fmt/format.h>

#include <limits>
#include <numbers>

#include "formula/typer.h"

namespace dyad::detail::short_formulas {
namespace {

using enum OpId;

bool holds_floats(const TypedTerm& term) { return is_float(own_type(term.what)); }

// A product with a float number gives an integer the type that any float op would.
TypedTerm as_float(Typer& t, const TypedTerm& x) {
  return holds_floats(x) ? x : t.apply(Multiply, {x, t.number(1.0)});
}

// NumPy divides the two constants in the type that it computes in.
TypedTerm scaled(Typer& t, const TypedTerm& x, double above, double below) {
  const bool is_single = holds_floats(x) && own_type(x.what) != DType::Float64;
  return t.apply(Multiply,
                 {x, t.number(is_single ? double{static_cast<float>(above) / static_cast<float>(below)}
                                        : above / below)});
}

// Gives x, or y where x is NaN.
TypedTerm unless_nan(Typer& t, const TypedTerm& x, const TypedTerm& y) {
  return holds_floats(x) ? t.apply(ReplaceNans, {x, y}) : x;
}

// Gives the maximum or minimum of the two, but x where they are equal. So a zero keeps its sign.
TypedTerm limited(Typer& t, OpId op, const TypedTerm& x, const TypedTerm& bound) {
  const TypedTerm z = t.apply(op, {x, bound});
  if (!holds_floats(z)) return z;
  if (bound.what.is_number() && !is_zero(bound.what.number)) {
    t.rely_on_whether_zero(bound);
    return z;
  }
  if (!z.what.is_number()) return t.apply(Where, {t.apply(EqualTo, {z, x}), x, z});
  // Where would give an array, which would widen the steps that use it.
  t.rely_on_whether_zero(x);
  t.rely_on_whether_zero(bound);
  return is_zero(x.what.number) ? as_float(t, x) : z;
}

double largest_finite(DType type) {
  switch (type) {
    case DType::Float16: return 0x1.ffcp15;
    case DType::BFloat16: return 0x1.fep127;
    case DType::Float32: return std::numeric_limits<float>::max();
    default: return std::numeric_limits<double>::max();
  }
}

}  // namespace

TypedTerm logical_not(Typer& t, Operands x, Parameters /*none*/) {
  return t.apply(EqualTo, {x[0], t.number(false)});
}

TypedTerm invert(Typer& t, Operands x, Parameters none) {
  const DType type = own_type(x[0].what);
  if (is_float(type)) {
    refuse(fmt::format("invert: {} is {}, but a bitwise op takes integers; convert it first",
                       mention(pairwise_name(kX)), name_of(type)),
           Error::Cause::Type);
  }
  if (type == DType::Bool) return logical_not(t, x, none);
  const bool is_signed = is_signed_integer(type) || x[0].what.is_number();
  return t.apply(LogicalXor,
                 {x[0], is_signed ? t.number(-1) : t.number(~uint64_t{0} >> (64 - 8 * size_of(type)))});
}

TypedTerm sign(Typer& t, Operands x, Parameters /*none*/) {
  const DType type = own_type(x[0].what);
  if (!is_float(type)) {
    const TypedTerm at_most_one = t.apply(MinPairwise, {x[0], t.number(true)});
    return is_signed_integer(type) ? t.apply(MaxPairwise, {at_most_one, t.number(-1)}) : at_most_one;
  }
  // What is neither above nor below zero is a zero or a NaN.
  const TypedTerm unless_positive =
      t.apply(Where, {t.apply(LessThan, {x[0], t.number(0)}), t.number(-1), t.apply(Abs, {x[0]})});
  return t.apply(Where, {t.apply(GreaterThan, {x[0], t.number(0)}), t.number(1), unless_positive});
}

TypedTerm signbit(Typer& t, Operands x, Parameters /*none*/) {
  TypedTerm bits = x[0];
  if (holds_floats(bits)) {
    if (bits.what.is_number()) bits = t.cast(bits, DType::Float64);
    bits.what.type =
        integer_type(log2_size_of(bits.what.type), true);  // The next step reads its bits as this type.
  }
  return t.apply(LessThan, {bits, t.number(0)});
}

TypedTerm copysign(Typer& t, Operands x, Parameters none) {
  const DType type = choose_types(kOp<Atan2>, x[0].what, x[1].what, DType::None, false).types.z;
  const TypedTerm size = t.apply(Abs, {t.cast(x[0], type)});
  return t.apply(Where, {signbit(t, x.last(1), none), t.apply(Negative, {size}), size});
}

TypedTerm trunc(Typer& t, Operands x, Parameters /*none*/) {
  return holds_floats(x[0]) ? t.apply(TruncateDiv, {x[0], t.number(1)}) : x[0];
}

TypedTerm round_half_away(Typer& t, Operands x, Parameters none) {
  if (!holds_floats(x[0])) return x[0];
  const TypedTerm whole = trunc(t, x, none);
  const TypedTerm fraction = t.apply(Abs, {t.apply(Subtract, {x[0], whole})});
  return t.apply(Where, {t.apply(GreaterThanOrEqual, {fraction, t.number(0.5)}),
                         t.apply(Add, {whole, sign(t, x, none)}), whole});
}

TypedTerm square(Typer& t, Operands x, Parameters /*none*/) { return t.apply(Multiply, {x[0], x[0]}); }

TypedTerm reciprocal(Typer& t, Operands x, Parameters /*none*/) {
  return t.apply(x[0].what.is_number() ? TrueDivide : Divide, {t.number(true), x[0]});
}

TypedTerm radians(Typer& t, Operands x, Parameters /*none*/) {
  return scaled(t, x[0], std::numbers::pi, 180);
}
TypedTerm degrees(Typer& t, Operands x, Parameters /*none*/) {
  return scaled(t, x[0], 180, std::numbers::pi);
}

TypedTerm isnan(Typer& t, Operands x, Parameters /*none*/) { return t.apply(NotEqualTo, {x[0], x[0]}); }

TypedTerm isinf(Typer& t, Operands x, Parameters /*none*/) {
  return t.apply(EqualTo, {t.apply(Abs, {x[0]}), t.number(kInfinity)});
}

TypedTerm isfinite(Typer& t, Operands x, Parameters /*none*/) {
  return t.apply(LessThan, {t.apply(Abs, {x[0]}), t.number(kInfinity)});
}

TypedTerm clip(Typer& t, Operands x, Parameters /*none*/) {
  return limited(t, MinPairwise, limited(t, MaxPairwise, x[0], x[1]), x[2]);
}

TypedTerm fmax(Typer& t, Operands x, Parameters /*none*/) {
  return t.apply(MaxPairwise, {unless_nan(t, x[0], x[1]), unless_nan(t, x[1], x[0])});
}

TypedTerm fmin(Typer& t, Operands x, Parameters /*none*/) {
  return t.apply(MinPairwise, {unless_nan(t, x[0], x[1]), unless_nan(t, x[1], x[0])});
}

TypedTerm nan_to_num(Typer& t, Operands x, Parameters none) {
  if (!holds_floats(x[0])) return x[0];
  const double largest = largest_finite(own_type(x[0].what));
  return clip(t, std::array{unless_nan(t, x[0], t.number(0)), t.number(-largest), t.number(largest)}, none);
}

TypedTerm isclose(Typer& t, Operands x, Parameters tolerances) {
  const TypedTerm relative = t.number(!tolerances.empty() ? tolerances[0] : 1e-5);
  const TypedTerm absolute = t.number(tolerances.size() > 1 ? tolerances[1] : 1e-8);
  const TypedTerm y = as_float(t, x[1]);
  const TypedTerm allowed = t.apply(Add, {absolute, t.apply(Multiply, {relative, t.apply(Abs, {y})})});
  const TypedTerm is_near = t.apply(LessThanOrEqual, {t.apply(Abs, {t.apply(Subtract, {x[0], y})}), allowed});
  return t.apply(Or, {t.apply(And, {is_near, isfinite(t, {&y, 1}, {})}), t.apply(EqualTo, {x[0], y})});
}

}  // namespace dyad::detail::short_formulas
