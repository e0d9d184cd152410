// Expressions that run in one pass over memory, and give the bits of one call for each step.
#pragma once

#include <dyad/functions.h>

#include <utility>

namespace dyad {
namespace detail {

// What a fused expression takes for an input of type T: an array of T, or one value. An integer must fit.
template <class T>
class FusedInput {
 public:
  FusedInput(const View<T>& view) : view_(&Access::any(view)) {}        // NOLINT: converts
  FusedInput(const View<const T>& view) : view_(&Access::any(view)) {}  // NOLINT: converts
  template <NumberLike Value>
  requires std::is_convertible_v<Value, T> &&(!is_float(kDType<Value>) || is_float(kDType<T>))
      FusedInput(Value value)  // NOLINT: converts
      : value_(static_cast<T>(value)), view_(&scalar_.emplace(&value_, kDType<T>, Extents(), Device::cpu())) {
    if constexpr (!is_float(kDType<T>)) require_fit(Number::of(value), kDType<T>);
  }
  FusedInput(const FusedInput&) = delete;
  FusedInput& operator=(const FusedInput&) = delete;

  [[nodiscard]] const AnyView* view() const { return view_; }

 private:
  T value_{};
  std::optional<AnyView> scalar_;
  const AnyView* view_;
};

}  // namespace detail

template <class Signature>
class Fused;

// Made by dyad::fuse. Any number of threads may run it at once.
template <class Result, class... Inputs>
class Fused<Result(Inputs...)> {
 public:
  // There is no move, which would leave one that cannot run.
  Fused(const Fused&) = default;
  Fused& operator=(const Fused&) = default;

  // After the inputs it takes a View or an Array to write to, and a cudaStream_t, both optional.
  template <class... Options>
  auto operator()(const detail::FusedInput<Inputs>&... inputs, const Options&... options) const {
    static_assert(!(std::is_same_v<Options, Extra> || ...), "extra parameters belong to the steps");
    const detail::AnyView* const views[] = {inputs.view()...};
    const auto run = [&](const detail::Options& chosen) {
      if (chosen.z->type() == bound_.result) return detail::run_formula(bound_, views, chosen);
      detail::run_formula(formula_->bind(result_, kTypes, chosen.z->type()), views, chosen);
    };
    return detail::with_output<detail::kDType<Result>>(views, run, options...);
  }

 private:
  friend detail::Access;
  static constexpr detail::DType kTypes[] = {detail::kDType<Inputs>...};

  Fused(const std::shared_ptr<detail::Formula>& formula, const detail::AnyTerm& result)
      : formula_(formula),
        result_(detail::value_in(*formula, result)),
        bound_(formula->bind(result_, kTypes)) {}

  std::shared_ptr<const detail::Formula> formula_;
  int result_;
  detail::BoundFormula bound_;
};

// Records what `expression` does to a Term of each input type:
//   const auto fma = dyad::fuse<float, float, float>([](auto a, auto b, auto c) { return a * b + c; });
template <class... Inputs, class Expression>
auto fuse(Expression expression) {
  const auto formula = std::make_shared<detail::Formula>(int{sizeof...(Inputs)});
  const auto result = [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    return expression(detail::Access::make<Term<Inputs>>(detail::AnyTerm{formula, kIndex})...);
  }
  (std::make_integer_sequence<int, sizeof...(Inputs)>());
  using Result = typename decltype(result)::value_type;
  return detail::Access::make<Fused<Result(Inputs...)>>(formula, detail::Access::any(result));
}

}  // namespace dyad
