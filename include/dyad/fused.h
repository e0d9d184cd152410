// Expressions that run in one pass over memory, and give the bits of one call for each step.
#pragma once

#include <dyad/functions.h>

#include <utility>

namespace dyad::inline DYAD_ABI {
namespace detail {

// What a fused expression takes for an input of type T: an array of T, or one value. An integer must fit.
template <class T>
class FusedInput {
 public:
  FusedInput(const View<T>& view) : view_(&view.any()) {}        // NOLINT: converts
  FusedInput(const View<const T>& view) : view_(&view.any()) {}  // NOLINT: converts
  template <NumberLike Value>
    requires std::is_convertible_v<Value, T> && (!is_float(kDType<Value>) || is_float(kDType<T>))
  FusedInput(Value value)  // NOLINT: converts
      : view_(&scalar_.emplace(AnyArray::view(&value_, kDType<T>, {}))) {
    Number::of(value).store(kDType<T>, &value_);
  }

  FusedInput(const FusedInput&) = delete;
  FusedInput& operator=(const FusedInput&) = delete;

  [[nodiscard]] const AnyArray* view() const { return view_; }

 private:
  T value_{};
  std::optional<AnyArray> scalar_;
  const AnyArray* view_;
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
    const AnyArray* const views[] = {inputs.view()...};
    const detail::Trailing chosen(options...);
    if constexpr ((detail::ArrayLike<Options> || ...)) {
      any_.run(views, *chosen.z, chosen);
    } else {
      return detail::Access::make<Array<Result>>(any_.run(views, chosen));
    }
  }

 private:
  friend detail::Access;
  static constexpr DType kTypes[] = {kDType<Inputs>...};

  Fused(const Formula& formula, const detail::AnyTerm& result)
      : any_(formula, result.value_in(formula), kTypes) {}

  AnyFused any_;
};

// Records what `expression` does to a Term of each input type:
//   const auto fma = dyad::fuse<float, float, float>([](auto a, auto b, auto c) { return a * b + c; });
template <class... Inputs, class Expression>
auto fuse(Expression expression) {
  const Formula formula(int{sizeof...(Inputs)});
  const auto result = [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    return expression(detail::Access::make<Term<Inputs>>(detail::AnyTerm{formula, kIndex})...);
  }(std::make_integer_sequence<int, sizeof...(Inputs)>());
  using Result = typename decltype(result)::value_type;
  return detail::Access::make<Fused<Result(Inputs...)>>(formula, detail::Access::any(result));
}

}  // namespace dyad::inline DYAD_ABI
