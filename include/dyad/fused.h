// Expressions that run in one pass over memory, and give the bits of one call for each step.
#pragma once

#include <dyad/functions.h>

#include <tuple>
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

  [[nodiscard]] const AnyArray& view() const { return *view_; }
  // Gives a view that outlives this object.
  [[nodiscard]] AnyArray lasting_view() const {
    return scalar_ ? scalar_->copy(kDType<T>, Device::cpu()) : *view_;
  }

 private:
  T value_{};
  std::optional<AnyArray> scalar_;
  const AnyArray* view_;
};

// The outputs and the stream that follow a fused call's inputs.
template <size_t kOutputs>
struct FusedOptions : CallOptions {
  std::array<const AnyArray*, kOutputs> outputs{};

  template <class... Given>
  explicit FusedOptions(const Given&... given) {
    static_assert(!(std::is_same_v<Given, Extra> || ...), "extra parameters belong to the steps");
    constexpr size_t kGiven = (size_t{ArrayLike<Given>} + ... + 0);
    static_assert(kGiven == 0 || kGiven == kOutputs,
                  "give an array for each of the expression's results, or for none");
    (take(given), ...);
  }

 private:
  template <class T>
  void take(const View<T>& output) {
    outputs[taken_++] = &output_of(output);
  }
  void take(cudaStream_t chosen) { stream = chosen; }

  size_t taken_ = 0;
};

// This describes what an expression returns: a term, or a tuple or pair of terms.
template <class Returned>
struct ResultsOf {
  using type = typename Returned::value_type;
  static std::array<int, 1> values(const Returned& term, const Formula& formula) {
    return {Access::any(term).value_in(formula)};
  }
};
template <template <class...> class Tuple, class First, class... Rest>
struct ResultsOf<Tuple<Term<First>, Term<Rest>...>> {
  using type = std::tuple<First, Rest...>;
  static auto values(const Tuple<Term<First>, Term<Rest>...>& terms, const Formula& formula) {
    return std::apply([&](const auto&... term) { return std::array{Access::any(term).value_in(formula)...}; },
                      terms);
  }
};

// This gives new results their types.
template <class Result>
struct ArraysFor {
  static constexpr size_t kCount = 1;
  static Array<Result> from(const std::vector<AnyArray>& arrays) {
    return Access::make<Array<Result>>(arrays.front());
  }
};
template <class... Results>
struct ArraysFor<std::tuple<Results...>> {
  static constexpr size_t kCount = sizeof...(Results);
  static auto from(const std::vector<AnyArray>& arrays) {
    auto next = arrays.begin();
    return std::tuple<Array<Results>...>{Access::make<Array<Results>>(*next++)...};
  }
};

}  // namespace detail

template <class Signature>
class Fused;

// Made by dyad::fuse. Result is an element type, or a tuple of them. Any number of threads may run it at
// once.
template <class Result, class... Inputs>
class Fused<Result(Inputs...)> {
  using Arrays = detail::ArraysFor<Result>;
  using Options = detail::FusedOptions<Arrays::kCount>;

 public:
  // The expression over many sets of arrays, in one call. It keeps an Array's elements alive, but not the
  // caller's memory.
  class Batch {
   public:
    // Takes the inputs and then the outputs. A number is fixed now, but a View of one element is read at each
    // run.
    template <detail::ArrayLike... Outputs>
    Batch& add(const detail::FusedInput<Inputs>&... inputs, const Outputs&... outputs) {
      static_assert(sizeof...(Outputs) == Arrays::kCount,
                    "give an array for each of the expression's results");
      any_.add(std::array<ArrayOrNumber, sizeof...(Inputs)>{inputs.lasting_view()...},
               std::array{&detail::output_of(outputs)...});
      return *this;
    }

    // Checks every item, then gives the results of one call for each, in order.
    void run(std::optional<cudaStream_t> stream = {}) const { any_.run(stream); }

   private:
    friend Fused;

    explicit Batch(const AnyFused& fused) : any_(fused) {}

    AnyBatch any_;
  };

  // There is no move, which would leave one that cannot run.
  Fused(const Fused&) = default;
  Fused& operator=(const Fused&) = default;

  // After the inputs it takes a View or an Array for each result, and a cudaStream_t, both optional. With no
  // outputs it returns a new Array, or a tuple of them.
  template <class... Given>
  auto operator()(const detail::FusedInput<Inputs>&... inputs, const Given&... given) const {
    const ArrayOrNumber arguments[] = {inputs.view()...};
    const Options options(given...);
    if constexpr ((detail::ArrayLike<Given> || ...)) {
      any_.run(arguments, options.outputs, options);
    } else {
      return Arrays::from(any_.run(arguments, options));
    }
  }

  [[nodiscard]] Batch batch() const { return Batch(any_); }

 private:
  friend detail::Access;
  static constexpr DType kTypes[] = {kDType<Inputs>...};

  Fused(const Formula& formula, std::span<const int> results) : any_(formula, results, kTypes) {}

  AnyFused any_;
};

// Records what `expression` does to a Term of each input type. It returns a term, or a std::tuple of terms:
//   const auto fma = dyad::fuse<float, float, float>([](auto a, auto b, auto c) { return a * b + c; });
template <class... Inputs, class Expression>
auto fuse(Expression expression) {
  const Formula formula(int{sizeof...(Inputs)});
  auto returned = [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    return expression(detail::Access::make<Term<Inputs>>(detail::AnyTerm{formula, kIndex})...);
  }(std::make_integer_sequence<int, sizeof...(Inputs)>());
  using Results = detail::ResultsOf<decltype(returned)>;
  return detail::Access::make<Fused<typename Results::type(Inputs...)>>(formula,
                                                                        Results::values(returned, formula));
}

}  // namespace dyad::inline DYAD_ABI
