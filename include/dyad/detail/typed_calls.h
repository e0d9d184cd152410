// Sorts the arguments of the C++ interface's functions, and works out the types of their results.
#pragma once

#include <dyad/array.h>
#include <dyad/extra.h>
#include <dyad/term.h>
#include <loops/legacy_ops.h>
#include <ops/promotion.h>

#include <tuple>

namespace dyad::detail {

template <class T>
void as_view(const View<T>& view);

template <class T>
concept ArrayLike = requires(const T& array) { detail::as_view(array); };

template <class T>
concept TermLike = std::is_same_v<T, Term<typename T::value_type>>;

template <class T>
concept ArrayOrTerm = ArrayLike<T> || TermLike<T>;

template <class X, class Y>
concept ArrayOperands = (ArrayLike<X> && (ArrayLike<Y> || NumberLike<Y>)) || (NumberLike<X> && ArrayLike<Y>);

template <class X, class Y>
concept TermOperands = (TermLike<X> && (TermLike<Y> || NumberLike<Y>)) || (NumberLike<X> && TermLike<Y>);

template <class T>
concept ContainerOfNumbers = std::ranges::contiguous_range<T> && NumberLike<std::ranges::range_value_t<T>> &&
                             !std::is_same_v<std::ranges::range_value_t<T>, char>;

// The functions take these two mistakes, only to refuse them with advice instead of a list of overloads.
template <class X, class Y>
concept ContainerOperand =
    (ContainerOfNumbers<X> && (ArrayLike<Y> || NumberLike<Y> || ContainerOfNumbers<Y>)) ||
    (ContainerOfNumbers<Y> && (ArrayLike<X> || NumberLike<X>));
template <class X, class Y>
concept CapturedArray = (TermLike<X> && ArrayLike<Y>) || (ArrayLike<X> && TermLike<Y>);

template <class X, class Y>
concept OperandPair =
    ArrayOperands<X, Y> || TermOperands<X, Y> || ContainerOperand<X, Y> || CapturedArray<X, Y>;

// An operator on two containers is the standard library's, even where Dyad's names are in scope. The
// nesting makes this one constraint, or Clang runs out of memory as it ranks == against its reversed twin.
template <class X, class Y>
concept OperatorPair =
    requires { requires OperandPair<X, Y> && (ArrayLike<X> || ArrayLike<Y> || TermOperands<X, Y>); };

template <class Enum>
concept OpNumber = std::is_same_v<Enum, sd::pairwise::Ops> || std::is_same_v<Enum, sd::pairwise::IntOps> ||
                   std::is_same_v<Enum, sd::pairwise::BoolOps>;

template <OpNumber Enum>
constexpr Family family_of(Enum /*op*/) {
  if (std::is_same_v<Enum, sd::pairwise::Ops>) return Family::Transform;
  return std::is_same_v<Enum, sd::pairwise::IntOps> ? Family::Int : Family::Bool;
}

template <OpNumber Enum>
constexpr OpId id_of(Enum op) {
#define DYAD_ROW(number, name) \
  if (kOp<OpId::name>.family == family_of(op) && static_cast<int>(op) == (number)) return OpId::name;
  DYAD_PAIRWISE_OPS(DYAD_ROW)
#undef DYAD_ROW
  return kCustomOpId;
}

// The type that T counts as, beside Other.
template <class T, class Other>
constexpr DType nominal_type_of() {
  if constexpr (NumberLike<T> && NumberLike<Other>) {
    return kNumberType<T>;
  } else if constexpr (NumberLike<T>) {
    return weak_type(kNumberType<T>, kDType<typename Other::value_type>);
  } else {
    return kDType<typename T::value_type>;
  }
}

template <OpId kId, class X, class Y>
inline constexpr DType kResultType = result_type(kOp<kId>, nominal_type_of<X, Y>(), nominal_type_of<Y, X>());

// This stands for a result as the operand of a further op, to work out that op's type.
template <DType kType>
struct ResultOfType {
  using value_type = TypeOf<kType>;
};

template <class T>
ArrayOrNumber argument_of(const T& operand) {
  if constexpr (NumberLike<T>) {
    return operand;
  } else {
    return operand.any();
  }
}

template <class T>
const AnyArray& output_of(const View<T>& z) {
  static_assert(!std::is_const_v<T>, "the output is a view of const elements");
  return z.any();
}

// What may follow the operands.
struct Trailing : CallOptions {
  const AnyArray* z = nullptr;

  template <class... Given>
  explicit Trailing(const Given&... given) {
    static_assert((int{ArrayLike<Given>} + ... + 0) <= 1, "there is one output");
    (take(given), ...);
  }

  template <class T>
  void take(const View<T>& output) {
    z = &output_of(output);
  }
  void take(const Extra& extra) { extras = extra.values; }
  void take(cudaStream_t chosen) { stream = chosen; }
};

// At least one operand is a term, and the rest are numbers.
template <class... Operands>
AnyTerm record_step(Function function, std::span<const double> extras, DType type,
                    const Operands&... operands) {
  std::optional<Formula> formula;
  const auto find_formula = [&]<class T>(const T& operand) {
    if constexpr (TermLike<T>) {
      if (!formula) formula = Access::any(operand).formula;
    }
  };
  (find_formula(operands), ...);
  const auto value_of = [&]<class T>(const T& operand) {
    if constexpr (NumberLike<T>) {
      return formula->add_number(Number::of(operand));
    } else {
      return Access::any(operand).value_in(*formula);
    }
  };
  return {*formula, formula->add_step(function, std::array{value_of(operands)...}, extras, type)};
}

// Runs or records a function whose result has this type.
template <DType kType, class... Operands, class... Given>
auto call_on_operands(Function function, std::tuple<const Operands&...> operands, const Given&... given) {
  const Trailing options(given...);
  return std::apply(
      [&](const Operands&... each) {
        if constexpr ((TermLike<Operands> || ...)) {
          static_assert(!(ArrayLike<Operands> || ...),
                        "a fused expression cannot capture an array: make it an input of the lambda");
          static_assert((std::is_same_v<Given, Extra> && ...),
                        "a step of an expression has no output or stream");
          return Access::make<Term<TypeOf<kType>>>(
              record_step(function, options.extras, DType::None, each...));
        } else if constexpr ((ArrayLike<Given> || ...)) {
          evaluate(function, std::array{argument_of(each)...}, *options.z, options);
        } else {
          return Access::make<Array<TypeOf<kType>>>(
              evaluate(function, std::array{argument_of(each)...}, options));
        }
      },
      operands);
}

template <OpId kId, class X, class Y, class... Given>
auto call_valid_op(const X& x, const Y& y, const Given&... given) {
  constexpr DType kType = kResultType<kId, X, Y>;
  Trailing options(given...);
  if constexpr (TermOperands<X, Y>) {
    static_assert((std::is_same_v<Given, Extra> && ...), "a step of an expression has no output or stream");
    return Access::make<Term<TypeOf<kType>>>(record_step(kId, options.extras, DType::None, x, y));
  } else if constexpr (ArrayLike<X> && ArrayLike<Y> && sizeof...(Given) == 1 && (ArrayLike<Given> && ...)) {
    dyad::apply(kId, x.any(), y.any(), *options.z);
  } else if constexpr ((ArrayLike<Given> || ...)) {
    dyad::apply(kId, argument_of(x), argument_of(y), *options.z, options);
  } else {
    const AnyArray result = dyad::apply(kId, argument_of(x), argument_of(y), options);
    DYAD_ASSERT(result.type() == kType);
    return Access::make<Array<TypeOf<kType>>>(result);
  }
}

template <OpId kId, class X, class Y, class... Given>
auto call_op(const X& x, const Y& y, const Given&... given) {
  constexpr bool kHasContainer = ContainerOperand<X, Y> || (ContainerOfNumbers<Given> || ...);
  static_assert(!kHasContainer,
                "a container is not an array: write dyad::View(container), which copies nothing");
  static_assert(!CapturedArray<X, Y>,
                "a fused expression cannot capture an array: make it an input of the lambda");
  if constexpr (CapturedArray<X, Y>) {
    // Going on with the term keeps the compiler from reporting more.
    return std::get<TermLike<X> ? 0 : 1>(std::tie(x, y));
  } else if constexpr (!kHasContainer) {
    return call_valid_op<kId>(x, y, given...);
  }
}

}  // namespace dyad::detail
