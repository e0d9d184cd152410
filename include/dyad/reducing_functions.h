// The reductions as functions of an array or a term, with NumPy's meanings and result types.
//
// After the operand, a function takes any of these: its Axes, a View or an Array to write to, and a
// cudaStream_t. var and std also take a Ddof. With no axes it takes all, and with no output it returns a new
// Array.
#pragma once

#include <dyad/detail/typed_calls.h>

namespace dyad::inline DYAD_ABI {

// The variance divides by the count less this.
struct Ddof {
  double value;
};

namespace detail {

template <Reduction kReduction, class X, class... Given>
auto call_reduction(const X& x, const Given&... given) {
  static_assert(!(std::is_same_v<Given, Extra> || ...), "a reduction takes Axes, and no Extra");
  static_assert(
      kReduction == Reduction::Var || kReduction == Reduction::Std || !(std::is_same_v<Given, Ddof> || ...),
      "only var and std take a Ddof");
  static_assert(
      (kReduction != Reduction::Max && kReduction != Reduction::Min) ||
          (std::is_same_v<Given, Axes> || ...) || !((ArrayOrTerm<Given> || NumberLike<Given>) || ...),
      "write maximum(x, y) or minimum(x, y) to compare elements, or put Axes::all() before an output");
  static_assert(!(NumberLike<Given> || ...), "write an axis as dyad::Axes{1}");
  Axes axes = Axes::all();
  double ddof = 0;
  // This takes the axes and ddof out of the options.
  const auto unless_taken = [&]<class T>(const T& option) {
    if constexpr (std::is_same_v<T, Axes>) axes = option;
    if constexpr (std::is_same_v<T, Ddof>) ddof = option.value;
    if constexpr (std::is_same_v<T, Axes> || std::is_same_v<T, Ddof>) {
      return std::tuple();
    } else {
      return std::tie(option);
    }
  };
  static_cast<void>(unless_taken);
  const auto others = std::tuple_cat(unless_taken(given)...);
  Extra extra;
  extra.values = axes.as_extras(ddof);
  return std::apply(
      [&](const auto&... other) {
        constexpr DType kType = reduced_type(kReduction, kDType<typename X::value_type>);
        return call_on_operands<kType>(kReduction, std::tie(x), extra, other...);
      },
      others);
}

}  // namespace detail

#define DYAD_REDUCTION_FUNCTION(name, reduction)                        \
  template <detail::ArrayOrTerm X, class... Options>                    \
  auto name(const X& x, const Options&... options) {                    \
    return detail::call_reduction<Reduction::reduction>(x, options...); \
  }

DYAD_REDUCTION_FUNCTION(sum, Sum)
DYAD_REDUCTION_FUNCTION(prod, Prod)
DYAD_REDUCTION_FUNCTION(mean, Mean)
DYAD_REDUCTION_FUNCTION(var, Var)
DYAD_REDUCTION_FUNCTION(std, Std)
DYAD_REDUCTION_FUNCTION(max, Max)
DYAD_REDUCTION_FUNCTION(min, Min)
DYAD_REDUCTION_FUNCTION(argmax, ArgMax)
DYAD_REDUCTION_FUNCTION(argmin, ArgMin)
DYAD_REDUCTION_FUNCTION(any, Any)
DYAD_REDUCTION_FUNCTION(all, All)

#undef DYAD_REDUCTION_FUNCTION

}  // namespace dyad::inline DYAD_ABI
