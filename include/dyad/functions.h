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
#define DYAD_ARITHMETIC(name, op, symbol)                                                  \
  DYAD_OPERATOR(name, op, symbol)                                                          \
  template <detail::ArrayLike X, class Y>                                                  \
    requires detail::OperandPair<X, Y>                                                     \
  const X& operator symbol##=(const X & x, const Y & y) {                                  \
    name(x, y, x);                                                                         \
    return x;                                                                              \
  }                                                                                        \
  template <class T, class Y>                                                              \
    requires detail::TermOperands<Term<T>, Y>                                              \
  Term<T>& operator symbol##=(Term<T>& x, const Y & y) {                                   \
    return x = detail::Access::make<Term<T>>(                                              \
               detail::record_step(detail::id_of(sd::pairwise::op), {}, kDType<T>, x, y)); \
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
DYAD_FUNCTION(hypot, Hypot, x, y)
DYAD_FUNCTION(logaddexp, LogAddExp, x, y)
DYAD_FUNCTION(remainder, Remainder, x, y)
DYAD_FUNCTION(floor_divide, FloorDiv, x, y)
DYAD_FUNCTION(floor_mod, FloorMod, x, y)
DYAD_FUNCTION(maximum, MaxPairwise, x, y)
DYAD_FUNCTION(minimum, MinPairwise, x, y)

DYAD_FUNCTION(true_divide, TrueDivide, x, y)

#define DYAD_FUNCTION_OF_ONE(name, op)                                                                       \
  template <detail::ArrayOrTerm X, class... Options>                                                         \
  auto name(const X& x, const Options&... options) {                                                         \
    return detail::call_on_operands<detail::kResultType<OpId::op, X, X>>(OpId::op, std::tie(x), options...); \
  }

DYAD_FUNCTION_OF_ONE(negative, Negative)
DYAD_FUNCTION_OF_ONE(abs, Abs)
DYAD_FUNCTION_OF_ONE(floor, Floor)
DYAD_FUNCTION_OF_ONE(ceil, Ceil)
DYAD_FUNCTION_OF_ONE(rint, Rint)
DYAD_FUNCTION_OF_ONE(sqrt, Sqrt)
DYAD_FUNCTION_OF_ONE(exp, Exp)
DYAD_FUNCTION_OF_ONE(expm1, Expm1)
DYAD_FUNCTION_OF_ONE(log, Log)
DYAD_FUNCTION_OF_ONE(log1p, Log1p)
DYAD_FUNCTION_OF_ONE(tanh, Tanh)
DYAD_FUNCTION_OF_ONE(sigmoid, Sigmoid)
DYAD_FUNCTION_OF_ONE(erf, Erf)
DYAD_FUNCTION_OF_ONE(erfc, Erfc)
DYAD_FUNCTION_OF_ONE(sin, Sin)
DYAD_FUNCTION_OF_ONE(cos, Cos)
DYAD_FUNCTION_OF_ONE(tan, Tan)
DYAD_FUNCTION_OF_ONE(asin, Asin)
DYAD_FUNCTION_OF_ONE(acos, Acos)
DYAD_FUNCTION_OF_ONE(atan, Atan)
DYAD_FUNCTION_OF_ONE(sinh, Sinh)
DYAD_FUNCTION_OF_ONE(cosh, Cosh)
DYAD_FUNCTION_OF_ONE(asinh, Asinh)
DYAD_FUNCTION_OF_ONE(acosh, Acosh)
DYAD_FUNCTION_OF_ONE(atanh, Atanh)
DYAD_FUNCTION_OF_ONE(exp2, Exp2)
DYAD_FUNCTION_OF_ONE(log2, Log2)
DYAD_FUNCTION_OF_ONE(log10, Log10)
DYAD_FUNCTION_OF_ONE(cbrt, Cbrt)

template <detail::ArrayOrTerm X>
auto operator-(const X& x) {
  return negative(x);
}

// Gives a where the condition is not zero, and otherwise b. Either of the two may be a number, or both.
template <detail::ArrayOrTerm Condition, class A, class B, class... Options>
  requires(detail::ArrayOrTerm<A> || detail::NumberLike<A>) &&
          (detail::ArrayOrTerm<B> || detail::NumberLike<B>)
auto where(const Condition& condition, const A& a, const B& b, const Options&... options) {
  constexpr DType kType = detail::promote(detail::nominal_type_of<A, B>(), detail::nominal_type_of<B, A>());
  return detail::call_on_operands<kType>(OpId::Where, std::tie(condition, a, b), options...);
}

// These functions are short formulas. Each has the result type of the op that it names last.
#define DYAD_FORMULA_OF_ONE(name, formula, like)                                                  \
  template <detail::ArrayOrTerm X, class... Options>                                              \
  auto name(const X& x, const Options&... options) {                                              \
    static const Function function = numpy_function(formula);                                     \
    return detail::call_on_operands<detail::kResultType<OpId::like, X, X>>(function, std::tie(x), \
                                                                           options...);           \
  }

#define DYAD_FORMULA_OF_TWO(name, like)                                                              \
  template <class X, class Y, class... Options>                                                      \
    requires detail::ArrayOperands<X, Y> || detail::TermOperands<X, Y>                               \
  auto name(const X& x, const Y& y, const Options&... options) {                                     \
    static const Function function = numpy_function(#name);                                          \
    return detail::call_on_operands<detail::kResultType<OpId::like, X, Y>>(function, std::tie(x, y), \
                                                                           options...);              \
  }

DYAD_FORMULA_OF_ONE(sign, "sign", Abs)
DYAD_FORMULA_OF_ONE(trunc, "trunc", Abs)
DYAD_FORMULA_OF_ONE(square, "square", Abs)
DYAD_FORMULA_OF_ONE(reciprocal, "reciprocal", Abs)
DYAD_FORMULA_OF_ONE(nan_to_num, "nan_to_num", Abs)
DYAD_FORMULA_OF_ONE(radians, "radians", Sqrt)
DYAD_FORMULA_OF_ONE(degrees, "degrees", Sqrt)
DYAD_FORMULA_OF_ONE(signbit, "signbit", EqualTo)
DYAD_FORMULA_OF_ONE(isnan, "isnan", EqualTo)
DYAD_FORMULA_OF_ONE(isinf, "isinf", EqualTo)
DYAD_FORMULA_OF_ONE(isfinite, "isfinite", EqualTo)
DYAD_FORMULA_OF_ONE(round, "round_half_away", Abs)  // as in <cmath>
DYAD_FORMULA_OF_TWO(copysign, Atan2)
DYAD_FORMULA_OF_TWO(fmax, MaxPairwise)
DYAD_FORMULA_OF_TWO(fmin, MinPairwise)
DYAD_FORMULA_OF_TWO(isclose, EqualTo)  // It takes an Extra{relative tolerance, absolute tolerance}.

// Gives minimum(maximum(x, low), high), in one pass. Either bound may be a number.
template <detail::ArrayOrTerm X, class Low, class High, class... Options>
auto clip(const X& x, const Low& low, const High& high, const Options&... options) {
  using Raised = detail::ResultOfType<detail::kResultType<OpId::MaxPairwise, X, Low>>;
  static const Function function = numpy_function("clip");
  return detail::call_on_operands<detail::kResultType<OpId::MinPairwise, Raised, High>>(
      function, std::tie(x, low, high), options...);
}

#undef DYAD_FORMULA_OF_TWO
#undef DYAD_FORMULA_OF_ONE
#undef DYAD_FUNCTION_OF_ONE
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
