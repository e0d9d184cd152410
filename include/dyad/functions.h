// The ops as functions and operators. Either operand may be a number, and the two broadcast together.
//
// After the operands, a function takes any of these: a View or an Array to write to, an Extra, and a
// cudaStream_t. With no output it returns a new Array.
#pragma once

#include <dyad/detail/typed_calls.h>

namespace dyad::inline DYAD_ABI {

// Any op of the tables, with its operands in the table's order: exec<sd::pairwise::Axpy>(x, y, Extra{2}).
template <detail::OpNumber auto kOp, class X, class Y, class... Options>
  requires detail::OperandPair<X, Y>
auto exec(const X& x, const Y& y, const Options&... options) {
  return detail::call_op<detail::id_of(kOp)>(x, y, options...);
}

#define DYAD_FUNCTION(name, op, ...)                             \
  template <class X, class Y, class... Options>                  \
    requires detail::OperandPair<X, Y>                           \
  auto name(const X& x, const Y& y, const Options&... options) { \
    return exec<sd::pairwise::op>(__VA_ARGS__, options...);      \
  }

#define DYAD_OPERATOR(name, op, symbol)          \
  DYAD_FUNCTION(name, op, x, y)                  \
  template <class X, class Y>                    \
    requires detail::OperatorPair<X, Y>          \
  auto operator symbol(const X& x, const Y& y) { \
    return name(x, y);                           \
  }

// The compound form writes to x, in x's type.
#define DYAD_ARITHMETIC(name, op, symbol)                 \
  DYAD_OPERATOR(name, op, symbol)                         \
  template <detail::ArrayLike X, class Y>                 \
    requires detail::OperandPair<X, Y>                    \
  const X& operator symbol##=(const X & x, const Y & y) { \
    name(x, y, x);                                        \
    return x;                                             \
  }

DYAD_ARITHMETIC(add, Add, +)
DYAD_ARITHMETIC(subtract, Subtract, -)
DYAD_ARITHMETIC(multiply, Multiply, *)
DYAD_ARITHMETIC(divide, Divide, /)
DYAD_ARITHMETIC(fmod, FMod, %)
DYAD_ARITHMETIC(bitwise_and, LogicalAnd, &)
DYAD_ARITHMETIC(bitwise_or, LogicalOr, |)
DYAD_ARITHMETIC(bitwise_xor, LogicalXor, ^)
DYAD_ARITHMETIC(shift_left, ShiftLeft, <<)
DYAD_ARITHMETIC(shift_right, ShiftRight, >>)

DYAD_OPERATOR(equal, EqualTo, ==)
DYAD_OPERATOR(not_equal, NotEqualTo, !=)
DYAD_OPERATOR(less, LessThan, <)
DYAD_OPERATOR(less_equal, LessThanOrEqual, <=)
DYAD_OPERATOR(greater, GreaterThan, >)
DYAD_OPERATOR(greater_equal, GreaterThanOrEqual, >=)

DYAD_FUNCTION(pow, Pow, x, y)
DYAD_FUNCTION(ldexp, Ldexp, x, y)
DYAD_FUNCTION(atan2, Atan2, y, x)  // C's order, the reverse of the table's
DYAD_FUNCTION(remainder, Remainder, x, y)
DYAD_FUNCTION(floor_divide, FloorDiv, x, y)
DYAD_FUNCTION(floor_mod, FloorMod, x, y)
DYAD_FUNCTION(maximum, MaxPairwise, x, y)
DYAD_FUNCTION(minimum, MinPairwise, x, y)

#undef DYAD_ARITHMETIC
#undef DYAD_OPERATOR
#undef DYAD_FUNCTION

// A step of a fused expression that converts its operand.
template <class To, class From>
Term<To> cast(const Term<From>& term) {
  detail::AnyTerm any = detail::Access::any(term);
  any.value = any.formula.add_cast(any.value, kDType<To>);
  return detail::Access::make<Term<To>>(any);
}

}  // namespace dyad::inline DYAD_ABI
