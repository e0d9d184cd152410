#include "support/reductions.h"

#include <dyad/any_calls.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "engine/task.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

int64_t product_of(const Shape& extents) {
  return std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies());
}

// The extents gather around powers of two, where chunks, teams and segments end.
Shape random_shape(Random& random, int64_t most_elements) {
  Shape extents(below(random, 20) == 0 ? 0 : 1 + below(random, 4));
  for (int64_t& extent : extents) {
    const bool takes_the_rest = &extent == &extents.back() && below(random, 2) == 0;
    const auto bits = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(most_elements)));
    const int64_t power = int64_t{1} << (takes_the_rest ? bits - 1 : below(random, bits));
    const int64_t choices[] = {power, power + 1, power - 1, 1 + below(random, power),
                               (1 + below(random, power)) * 4};
    extent = std::clamp<int64_t>(pick(random, choices), 1, most_elements);
    most_elements /= extent;
    if (below(random, 60) == 0) extent = 0;
  }
  std::ranges::shuffle(extents, random);
  return extents;
}

View random_layout(Random& random, DType type, const Shape& extents) {
  if (product_of(extents) == 0 || below(random, 2) == 0) return View::dense(type, extents);
  return View::scattered(random, type, extents);
}

// The values are near 1, so that a long product lasts, or they tie, or some of them are special.
View random_input(Random& random, DType type, const Shape& extents) {
  View view = random_layout(random, type, extents);
  const int64_t kind = below(random, 4);
  const int64_t length = view.length();
  for (int64_t i = 0; i < length; ++i) {
    const bool is_special = kind == 3 && below(random, length) < 3;
    const Value value = kind == 0
                            ? static_cast<Value>(below(random, 3) - 1) * static_cast<Value>(below(random, 2))
                        : kind == 1 || !is_float(type) ? uniform(random, -100, 100)
                                                       : uniform(random, 0.99L, 1.01L);
    store(type, is_special ? random_value(random, type) : from_real(value, type), view.element(i));
  }
  if (!extents.empty() && below(random, 12) == 0) view.strides[below(random, std::ssize(extents))] = 0;
  return view;
}

std::vector<int> random_axes(Random& random, size_t rank) {
  std::vector<int> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::shuffle(axes, random);
  axes.resize(below(random, 2) == 0 ? std::min<size_t>(rank, 1) : below(random, std::ssize(axes) + 1));
  return axes;
}

struct Program {
  std::vector<View> inputs, outputs;
  std::vector<dyad_formula_step> steps{};
  std::vector<int> results{};

  void run(const Backend& backend) const {
    std::vector<View> views = inputs;
    views.insert(views.end(), outputs.begin(), outputs.end());
    std::vector<ShapeInfo> infos(views.size());
    std::ranges::transform(views, infos.begin(), &View::shape_info);
    std::vector<const int64_t*> input_infos;
    std::vector<dyad_output> wanted;
    for (size_t i = 0; i < inputs.size(); ++i) input_infos.push_back(infos[i].data());
    for (size_t i = 0; i < outputs.size(); ++i)
      wanted.push_back({results[i], infos[inputs.size() + i].data()});
    dyad_prepared* prepared = nullptr;
    require_ok(dyad_prepare(input_infos.data(), static_cast<int>(inputs.size()), steps.data(),
                            static_cast<int>(steps.size()), wanted.data(), static_cast<int>(wanted.size()),
                            &prepared));
    const std::unique_ptr<dyad_prepared, decltype(&dyad_release)> owner(prepared, dyad_release);
    backend.reach(views, [&](const Addresses& data) {
      require_ok(backend.run(prepared, std::vector<const void*>(data.begin(), data.end()).data()));
    });
  }
};

dyad_formula_step reduction_step(Reduction reduction, int operand, const std::vector<double>& extras) {
  return {DYAD_REDUCTION, static_cast<int>(reduction),     {operand, 0, 0},
          extras.data(),  static_cast<int>(extras.size()), 0};
}

// The reference

template <class T, class Op>
T in_pairs(std::vector<T> terms, T of_nothing, Op op) {
  for (size_t step = 1; step < terms.size(); step *= 2) {
    for (size_t i = 0; i + step < terms.size(); i += 2 * step) terms[i] = op(terms[i], terms[i + step]);
  }
  return terms.empty() ? of_nothing : terms.front();
}

template <class T>
Value arithmetic_of(Reduction reduction, const Values& group, double ddof) {
  std::vector<T> terms(group.begin(), group.end());
  if (reduction == Reduction::Prod) return in_pairs(terms, T{1}, std::multiplies());
  const T sum = in_pairs(terms, T{0}, std::plus()) + T{0};
  if (reduction == Reduction::Sum) return sum;
  const T mean = sum / static_cast<T>(terms.size());
  if (reduction == Reduction::Mean) return mean;
  for (T& term : terms) term = (term - mean) * (term - mean);
  const T variance = in_pairs(terms, T{0}, std::plus()) /
                     static_cast<T>(std::max(static_cast<double>(terms.size()) - ddof, 0.0));
  return reduction == Reduction::Var ? variance : std::sqrt(variance);
}

Value expected_of(Reduction reduction, DType type, const Values& group, double ddof) {
  const DType result = reduced_type(reduction, type);
  const auto is_nan = [](Value value) { return std::isnan(value); };
  const auto is_set = [](Value value) { return value != 0; };
  const auto zeros_apart = [](Value value) { return std::pair(value, !std::signbit(value)); };
  const auto nan = std::ranges::find_if(group, is_nan);
  const auto position = [&](auto found) {
    return static_cast<Value>((nan != group.end() ? nan : found) - group.begin());
  };
  switch (reduction) {
    case Reduction::Any: return std::ranges::any_of(group, is_set) ? 1 : 0;
    case Reduction::All: return std::ranges::all_of(group, is_set) ? 1 : 0;
    case Reduction::Max: return nan != group.end() ? kNan : std::ranges::max(group, {}, zeros_apart);
    case Reduction::Min: return nan != group.end() ? kNan : std::ranges::min(group, {}, zeros_apart);
    case Reduction::ArgMax: return position(std::ranges::max_element(group));
    case Reduction::ArgMin: return position(std::ranges::min_element(group));
    default: break;
  }
  if (is_float(result)) {
    return from_real(result == DType::Float64 ? arithmetic_of<double>(reduction, group, ddof)
                                              : arithmetic_of<float>(reduction, group, ddof),
                     result);
  }
  uint64_t total = reduction == Reduction::Sum ? 0 : 1;
  for (const Value value : group) {
    const auto term = static_cast<uint64_t>(static_cast<Int128>(value));
    total = reduction == Reduction::Sum ? total + term : total * term;
  }
  return wrap(total, result);
}

// Gives the groups one after another. Positions count in C order, and sums follow the order of the strides.
Values by_groups(const View& x, std::vector<int> axes, bool follows_strides) {
  std::ranges::sort(axes);
  if (follows_strides) {
    std::ranges::stable_sort(axes, std::greater(), [&](int axis) {
      return x.strides[axis] == 0 ? INT64_MAX : std::abs(x.strides[axis]);
    });
  }
  View arranged = x.with({}, {}, x.offset);
  const auto add = [&](int axis) {
    arranged.extents.push_back(x.extents[axis]);
    arranged.strides.push_back(x.strides[axis]);
  };
  for (int axis = 0; axis < std::ssize(x.extents); ++axis) {
    if (std::ranges::count(axes, axis) == 0) add(axis);
  }
  std::ranges::for_each(axes, add);
  return arranged.values();
}

AnyArray as_array(const View& view) {
  return AnyArray::view(view.data(), view.type, view.extents, view.strides);
}

View as_view(const AnyArray& array) {
  View view = View::dense(array.type(), {array.shape().begin(), array.shape().end()});
  as_array(view).assign(array);
  return view;
}

bool broadcasts(const Shape& from, const Shape& to) {
  return from.size() <= to.size() &&
         std::equal(from.rbegin(), from.rend(), to.rbegin(),
                    [](int64_t own, int64_t wanted) { return own == 1 || own == wanted; });
}

// Makes random steps, and computes each at once as a call of its own.
class FormulaMaker {
 public:
  FormulaMaker(Random& random, int64_t most_elements) : random_(random), most_elements_(most_elements) {
    const Shape shape = random_shape(random, most_elements);
    usual_axes_ = random_axes(random, shape.size());
    const DType usual = below(random, 3) == 0 ? DType::Float64 : DType::Float32;
    for (int64_t i = 0, count = 1 + below(random, 4); i < count; ++i) {
      Shape own = shape;
      for (int64_t& extent : own) extent = i > 0 && below(random, 3) == 0 ? 1 : extent;
      if (i > 0 && below(random, 3) == 0)
        own.erase(own.begin(), own.begin() + below(random, std::ssize(own) + 1));
      program.inputs.push_back(
          random_input(random, below(random, 4) == 0 ? pick(random, all_types()) : usual, own));
      values.push_back(as_array(program.inputs.back()));
    }
  }

  // A step that its operands' shapes or types do not allow is left out.
  void try_step(int64_t reductions_in_ten) try {
    below(random_, 10) < reductions_in_ten ? add_reduction() : add_op();
  } catch (const Error& error) {
    REQUIRE(error.status() == DYAD_BAD_ARGUMENT);
  }

  [[nodiscard]] int random_value() const {
    const int64_t count = std::ssize(values);
    return static_cast<int>(count - 1 -
                            below(random_, below(random_, 4) == 0 ? count : std::min<int64_t>(count, 3)));
  }

  Program program;
  std::vector<AnyArray> values;
  std::string text;

 private:
  void add_reduction() {
    const auto reduction =
        static_cast<Reduction>(below(random_, 2) == 0 ? int64_t{DYAD_MEAN} : below(random_, kReductionCount));
    const int operand = random_value();
    const Axes axes(below(random_, 4) == 0 ? random_axes(random_, values[operand].shape().size())
                                           : usual_axes_);
    const std::vector<double>& extras =
        extras_.emplace_back((below(random_, 3) == 0 ? axes : axes.kept()).as_extras());
    values.push_back(evaluate(reduction, std::array<ArrayOrNumber, 1>{values[operand]}, {.extras = extras}));
    program.steps.push_back(reduction_step(reduction, operand, extras));
    text += fmt::format("{} = {}({}, {})\n", values.size() - 1, name_of(reduction), operand, extras);
  }

  void add_op() {
    using enum OpId;
    static constexpr OpId kOps[] = {Add,         Subtract, Subtract, Multiply,    TrueDivide,
                                    MaxPairwise, CopyPws,  Where,    GreaterThan, Tanh,
                                    Exp,         Sin,      Sqrt,     Atan2,       FMod};
    const Op& op = op_of(pick(random_, kOps));
    dyad_formula_step step{static_cast<int>(op.family),
                           op_num_of(op.id),
                           {random_value(), random_value(), random_value()},
                           nullptr,
                           0,
                           0};
    std::vector<ArrayOrNumber> operands;
    Shape largest(kMaxRank, 1);
    for (const int value : std::span(step.operand).first(op.arity)) {
      operands.emplace_back(values[value]);
      const Extents shape = values[value].shape();
      std::transform(shape.rbegin(), shape.rend(), largest.begin(), largest.begin(), std::ranges::max);
    }
    if (product_of(largest) > 2 * most_elements_) return;
    values.push_back(evaluate(op.id, operands));
    program.steps.push_back(step);
    text += fmt::format("{} = {}{}\n", values.size() - 1, name_of(op.id),
                        std::span(step.operand).first(op.arity));
  }

  Random& random_;
  int64_t most_elements_;
  std::vector<int> usual_axes_;
  std::deque<std::vector<double>> extras_;
};

}  // namespace

uint64_t check_random_reductions(const Backend& backend, int trials, int64_t most_elements) {
  Random random(most_elements);
  uint64_t digest = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const DType type = below(random, 2) == 0 ? DType::Float32 : pick(random, all_types());
    const View x = random_input(random, type, random_shape(random, most_elements));
    const std::vector<int> axes = random_axes(random, x.extents.size());
    const auto reduction =
        static_cast<Reduction>(below(random, 4) == 0 ? int64_t{DYAD_SUM} : below(random, kReductionCount));
    const bool keeps_axes = below(random, 2) == 0;
    const auto ddof = static_cast<double>(below(random, 3));
    CAPTURE(trial, name_of(reduction), x.describe(), axes, keeps_axes, ddof);

    Shape shape;
    int64_t size = 1;
    for (int axis = 0; axis < std::ssize(x.extents); ++axis) {
      const bool is_reduced = std::ranges::count(axes, axis) > 0;
      size *= is_reduced ? x.extents[axis] : 1;
      if (keeps_axes || !is_reduced) shape.push_back(is_reduced ? 1 : x.extents[axis]);
    }
    std::vector<int> listed = axes;
    for (int& axis : listed) axis -= static_cast<int>(below(random, 2) * std::ssize(x.extents));
    const std::vector<double> extras = (keeps_axes ? Axes(listed).kept() : Axes(listed)).as_extras(ddof);
    const View z = random_layout(random, reduced_type(reduction, type), shape);
    const Program program{{x}, {z}, {reduction_step(reduction, 0, extras)}, {1}};
    if (size == 0 && reduction >= Reduction::Max && reduction <= Reduction::ArgMin) {
      CHECK_THROWS_WITH(program.run(backend), says("there is no element to choose"));
      continue;
    }

    const Values elements =
        by_groups(x, axes, reduction != Reduction::ArgMax && reduction != Reduction::ArgMin);
    const View wanted = z.cloned();
    for (int64_t i = 0, count = z.length(); i < count; ++i) {
      const Values group(elements.begin() + i * size, elements.begin() + (i + 1) * size);
      store(z.type, expected_of(reduction, type, group, ddof), wanted.element(i));
    }
    program.run(backend);
    CHECK_NOTHING_FOUND(find_difference(z, wanted));
    for (int64_t i = 0, count = z.length(); i < count; ++i)
      digest = digest * 1000003 + (std::isnan(z.at(i)) ? 1 : bits_at(z.element(i), z.type));
  }
  return digest;
}

void check_random_reducing_formulas(const Backend& backend, int trials, int64_t most_elements) {
  Random random(most_elements + 1);
  for (int trial = 0; trial < trials; ++trial) {
    const bool is_long = trial % 16 == 15;
    FormulaMaker maker(random, is_long ? std::min<int64_t>(most_elements, 500) : most_elements);
    Program& program = maker.program;
    const int64_t reductions_in_ten = is_long ? below(random, 3) : 4;
    for (int64_t left = is_long ? 300 : 1 + below(random, 12); left > 0; --left)
      maker.try_step(reductions_in_ten);
    maker.try_step(10);
    if (std::ranges::count(program.steps, DYAD_REDUCTION, &dyad_formula_step::family) == 0) continue;

    std::vector<View> wanted;
    std::vector<View> free_inputs = program.inputs;
    std::erase_if(free_inputs, [](const View& input) { return std::ranges::count(input.strides, 0) > 0; });
    for (int64_t left = 1 + below(random, is_long ? 12 : 4); left > 0; --left) {
      const int value = program.results.emplace_back(maker.random_value());
      View result = as_view(maker.values[value]);
      // Any value but a reduction's may be broadcast to its output.
      const int64_t step = value - std::ssize(program.inputs);
      if ((step < 0 || program.steps[step].family != DYAD_REDUCTION) && below(random, 4) == 0) {
        const Shape& whole = program.inputs.front().extents;
        if (broadcasts(result.extents, whole)) {
          const View spread = View::dense(result.type, whole);
          as_array(spread).assign(maker.values[value]);
          result = spread;
        }
      }
      const auto input = std::ranges::find_if(free_inputs, [&](const View& each) {
        return each.type == result.type && each.length() >= result.length() && below(random, 2) == 0;
      });
      // An output is an input, or lies over its start, or is apart.
      program.outputs.push_back(
          input == free_inputs.end()         ? random_layout(random, result.type, result.extents)
          : input->extents == result.extents ? *input
                                             : input->with(result.extents, result.strides));
      if (input != free_inputs.end()) free_inputs.erase(input);
      wanted.push_back(program.outputs.back().holding(result));
    }
    std::vector<std::string> layouts;
    for (const auto* views : {&program.inputs, &program.outputs})
      std::ranges::transform(*views, std::back_inserter(layouts), &View::describe);
    CAPTURE(trial, layouts, maker.text, program.results);
    program.run(backend);
    for (size_t i = 0; i < wanted.size(); ++i)
      CHECK_NOTHING_FOUND(find_difference(program.outputs[i], wanted[i]));
  }
}

}  // namespace dyad::test
