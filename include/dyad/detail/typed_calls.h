// Sorts the arguments of the C++ interface's functions, and works out the types of their results.
#pragma once

#include <dyad/array.h>
#include <dyad/detail/calls.h>
#include <dyad/detail/promotion.h>
#include <dyad/extra.h>
#include <dyad/term.h>

namespace dyad::detail {

template <class T>
concept NumberLike = std::is_arithmetic_v<T> || is_short_float(kDType<T>);

template <class T>
void as_view(const View<T>& view);

template <class T>
concept ArrayLike = requires(const T& array) {
  detail::as_view(array);
};

template <class T>
concept TermLike = std::is_same_v<T, Term<typename T::value_type>>;

template <class X, class Y>
concept ArrayOperands = (ArrayLike<X> && (ArrayLike<Y> || NumberLike<Y>)) || (NumberLike<X> && ArrayLike<Y>);

template <class X, class Y>
concept TermOperands = (TermLike<X> && (TermLike<Y> || NumberLike<Y>)) || (NumberLike<X> && TermLike<Y>);

template <class X, class Y>
concept OperandPair = ArrayOperands<X, Y> || TermOperands<X, Y>;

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
#define DYAD_ROW(number, name, ...) \
  if (Row<OpId::name>::kOp.family == family_of(op) && static_cast<int>(op) == (number)) return OpId::name;
  DYAD_ALL_OPS(DYAD_ROW)
#undef DYAD_ROW
  return OpId::Custom;
}

// The type that T counts as, beside Other.
template <class T, class Other>
constexpr DType nominal_type_of() {
  if constexpr (NumberLike<T>) {
    return weak_type(kNumberType<T>, kDType<typename Other::value_type>);
  } else {
    return kDType<typename T::value_type>;
  }
}

template <OpId kId, class X, class Y>
inline constexpr DType kResultType = result_type(Row<kId>::kOp, nominal_type_of<X, Y>(),
                                                 nominal_type_of<Y, X>());

template <class T>
Argument argument_of(const T& operand) {
  if constexpr (NumberLike<T>) {
    return {nullptr, Number::of(operand)};
  } else {
    return {&Access::any(operand)};
  }
}

template <class T>
AnyTerm term_of(const T& operand) {
  if constexpr (NumberLike<T>) {
    return {nullptr, 0, Number::of(operand)};
  } else {
    return Access::any(operand);
  }
}

template <class T>
void set_option(Options& options, const View<T>& z) {
  static_assert(!std::is_const_v<T>, "the output is a view of const elements");
  options.z = &Access::any(z);
}
inline void set_option(Options& options, const Extra& extra) { options.extras = extra.values; }
inline void set_option(Options& options, cudaStream_t stream) { options.stream = stream; }

template <class... Given>
Options options_of(const Given&... given) {
  static_assert((int{ArrayLike<Given>} + ... + 0) <= 1, "there is one output");
  Options options;
  (set_option(options, given), ...);
  return options;
}

// Calls run(options) with the output that was given, or with a new array that it returns.
template <DType kType, class Run, class... Given>
auto with_output(std::span<const AnyView* const> inputs, Run run, const Given&... given) {
  Options options = options_of(given...);
  if constexpr ((ArrayLike<Given> || ...)) {
    run(options);
  } else {
    auto result = Access::make<dyad::Array<TypeOf<kType>>>(allocate_result(kType, inputs, options));
    options.z = &Access::any(result);
    run(options);
    return result;
  }
}

template <OpId kId, class X, class Y, class... Given>
auto call_op(const X& x, const Y& y, const Given&... given) {
  constexpr DType kType = kResultType<kId, X, Y>;
  if constexpr (TermOperands<X, Y>) {
    static_assert((std::is_same_v<Given, Extra> && ...), "a step of an expression has no output or stream");
    return Access::make<Term<TypeOf<kType>>>(
        record_op(kId, term_of(x), term_of(y), options_of(given...).extras));
  } else {
    const Argument first = argument_of(x);
    const Argument second = argument_of(y);
    const AnyView* const inputs[] = {first.view, second.view};
    return with_output<kType>(
        inputs, [&](const Options& options) { run_op(kId, first, second, options); }, given...);
  }
}

}  // namespace dyad::detail
