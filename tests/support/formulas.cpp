#include "support/formulas.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ops/promotion.h>

#include <cstring>

#include "support/catch.h"
#include "support/properties.h"

namespace dyad::test {
namespace {

struct FormulaStep {
  OpId op;
  std::array<int, kMaxArity> operand;
  DType type;
  std::vector<double> extras{};
};

using Handle = std::unique_ptr<dyad_prepared, decltype(&dyad_release)>;

struct TestFormula {
  std::vector<View> inputs;
  std::vector<FormulaStep> steps;
  std::vector<int> results;
  std::vector<View> outputs;

  [[nodiscard]] std::vector<View> operands() const {
    std::vector<View> all = inputs;
    all.insert(all.end(), outputs.begin(), outputs.end());
    return all;
  }

  // The shape infos and extras are gone by the time that it runs.
  [[nodiscard]] Handle prepare() const {
    std::vector<ShapeInfo> infos;
    for (const View& view : operands()) infos.push_back(view.shape_info());
    std::vector<const int64_t*> input_infos;
    for (size_t i = 0; i < inputs.size(); ++i) input_infos.push_back(infos[i].data());
    std::vector<dyad_output> written;
    for (size_t i = 0; i < outputs.size(); ++i)
      written.push_back({results[i], infos[inputs.size() + i].data()});
    const std::vector<FormulaStep> copies = steps;
    std::vector<dyad_formula_step> listed;
    listed.reserve(copies.size());
    for (const auto& [op, operand, type, extras] : copies) {
      listed.push_back({static_cast<int>(op_of(op).family),
                        op_num_of(op),
                        {operand[0], operand[1], operand[2]},
                        extras.data(),
                        static_cast<int>(extras.size()),
                        shape_info_bits(type)});
    }
    dyad_prepared* prepared = nullptr;
    require_ok(dyad_prepare(input_infos.data(), static_cast<int>(inputs.size()), listed.data(),
                            static_cast<int>(listed.size()), written.data(), static_cast<int>(written.size()),
                            &prepared));
    return {prepared, dyad_release};
  }

  void run(const Backend& backend) const {
    const Handle prepared = prepare();
    backend.reach(operands(), [&](const Addresses& data) {
      require_ok(backend.run(prepared.get(), reinterpret_cast<const void* const*>(data.data())));
    });
  }

  [[nodiscard]] std::string describe() const {
    std::string text;
    for (const View& view : operands()) text += view.describe() + "\n";
    for (const FormulaStep& step : steps)
      text +=
          fmt::format("{}{} of {} as {}\n", name_of(step.op), step.extras, step.operand, name_of(step.type));
    return text + fmt::format("results {}", results);
  }
};

View converted_copy(const View& view, DType type) {
  View copy = View::dense(type, view.extents);
  run_on_cpu({OpId::CopyPws, view, view, copy});
  return copy;
}

View chosen(const View& condition, const View& a, const View& b) {
  const DType type = promote(a.type, b.type);
  View result = converted_copy(b, type);
  const View first = converted_copy(a, type);
  for (int64_t i = 0; i < result.length(); ++i) {
    if (condition.at(i) != 0)
      std::memcpy(result.element(i), first.element(i), static_cast<size_t>(size_of(type)));
  }
  return result;
}

// Gives what each output's whole storage should hold afterwards.
std::vector<View> wanted_outputs(const TestFormula& formula) {
  std::vector<View> values;
  values.reserve(formula.inputs.size() + formula.steps.size());
  for (const View& input : formula.inputs)
    values.push_back(input.paired_with(formula.outputs.front().extents));
  for (const auto& [op, operand, type, extras] : formula.steps) {
    const View x = values[operand[0]];
    if (op == OpId::Where) {
      values.push_back(converted_copy(chosen(x, values[operand[1]], values[operand[2]]), type));
    } else {
      const View y = values[operand[op_of(op).arity - 1]];
      run_on_cpu({op, x, y, values.emplace_back(View::dense(type, x.extents)), extras});
    }
  }
  std::vector<View> wanted;
  for (size_t i = 0; i < formula.outputs.size(); ++i)
    wanted.push_back(
        formula.outputs[i].holding(converted_copy(values[formula.results[i]], formula.outputs[i].type)));
  return wanted;
}

void check_outputs(const TestFormula& formula, const std::vector<View>& wanted) {
  INFO(formula.describe());
  for (size_t i = 0; i < wanted.size(); ++i)
    CHECK_NOTHING_FOUND(find_difference(formula.outputs[i], wanted[i]));
}

// `types` has the inputs' types, and gains the steps'.
std::vector<FormulaStep> random_steps(Random& random, std::vector<DType>& types,
                                      const std::vector<DType>& mix, int64_t count) {
  using enum OpId;
  static const std::vector kCommon{Add,    Subtract, ReverseSubtract, Multiply,    Multiply,
                                   Divide, Axpy,     MinPairwise,     Negative,    Abs,
                                   Sqrt,   Tanh,     Where,           GreaterThan, CopyPws};
  std::vector<FormulaStep> steps;
  while (std::ssize(steps) < count) {
    const Op& op = below(random, 4) == 0 ? pick(random, kCatalogue) : op_of(pick(random, kCommon));
    std::array<int, kMaxArity> operand{};
    for (int& value : operand)
      value =
          static_cast<int>(below(random, 2) == 0 ? std::ssize(types) - 1 : below(random, std::ssize(types)));
    const DType x = types[operand[op.id == Where ? 1 : 0]];
    const DType y = types[operand[op.arity - 1]];
    const DType type = below(random, 8) == 0 ? pick(random, mix) : result_type(op, x, y);
    if (!accepts(op.family, {x, y, type})) continue;
    steps.push_back({op.id, operand, type, pick(random, extras_to_try(op))});
    types.push_back(type);
  }
  return steps;
}

TestFormula random_formula(Random& random) {
  using enum DType;
  static const std::vector<std::vector<DType>> kMixes{
      {Float32}, {Float32}, {Float64}, {BFloat16}, {Float16, Float32}, {Int32, Bool, Float32}, all_types()};
  const auto& mix = pick(random, kMixes);
  const bool is_packed = below(random, 3) != 0;
  Shape shape = random_shape(random);
  // The GPU's tests leave some arrays of rank 0 on the host, where an output cannot be.
  if (shape.empty()) shape = {1};
  const auto view = [&](DType type, const Shape& extents) {
    return is_packed ? View::random(random, type, extents) : View::scattered(random, type, extents);
  };

  TestFormula formula;
  std::vector<DType> types(1 + below(random, 6));
  for (DType& type : types) {
    const View input = view(type = pick(random, mix), random_input_shape(random, shape));
    formula.inputs.push_back(below(random, 4) == 0 ? input : with_plain_values(random, input));
  }
  formula.steps = random_steps(random, types, mix, 1 + below(random, below(random, 4) == 0 ? 150 : 12));
  for (int64_t i = 0, count = 1 + below(random, below(random, 3) == 0 ? 14 : 2); i < count; ++i) {
    const int value = static_cast<int>(i == 0 ? std::ssize(types) - 1 : below(random, std::ssize(types)));
    const bool is_in_place =
        i < std::ssize(formula.inputs) && formula.inputs[i].extents == shape && below(random, 2) == 0;
    formula.results.push_back(value);
    formula.outputs.push_back(is_in_place
                                  ? formula.inputs[i]
                                  : view(below(random, 6) == 0 ? pick(random, mix) : types[value], shape));
  }
  return formula;
}

// m = m * rate + g, and then p = p - sqrt(m), in place.
TestFormula descent(Random& random, const Shape& shape, const View& rate) {
  const auto floats = [&] { return with_plain_values(random, View::dense(DType::Float32, shape)); };
  const View p = floats();
  const View m = floats();
  using enum OpId;
  constexpr DType kType = DType::Float32;
  return {{p, m, floats(), rate},
          {{Multiply, {1, 3}, kType}, {Add, {4, 2}, kType}, {Sqrt, {5}, kType}, {Subtract, {0, 6}, kType}},
          {7, 5},
          {p, m}};
}

void run_as_batch(const Backend& backend, const std::vector<TestFormula>& formulas) {
  std::vector<Handle> handles;
  std::vector<View> views;
  std::vector<size_t> starts;
  for (const TestFormula& formula : formulas) {
    handles.push_back(formula.prepare());
    starts.push_back(views.size());
    std::ranges::copy(formula.operands(), std::back_inserter(views));
  }
  backend.reach(views, [&](const Addresses& data) {
    std::vector<dyad_run_item> items;
    for (size_t i = 0; i < handles.size(); ++i)
      items.push_back({handles[i].get(), reinterpret_cast<const void* const*>(&data[starts[i]])});
    require_ok(backend.run_batch(items.data(), static_cast<int>(items.size())));
  });
}

}  // namespace

void check_random_formulas(const Backend& backend, int trials) {
  Random random(11);
  for (int trial = 0; trial < trials; ++trial) {
    const TestFormula formula = random_formula(random);
    const std::vector<View> wanted = wanted_outputs(formula);
    formula.run(backend);
    check_outputs(formula, wanted);
  }
}

void check_formula_batches(const Backend& backend) {
  Random random(12);
  const View rate = View::of(DType::Float32, {0.9}, {});
  std::vector<TestFormula> formulas(600);
  for (int i = 0; i < std::ssize(formulas); ++i)
    formulas[i] = i % 50 == 7
                      ? random_formula(random)
                      : descent(random, {below(random, 3), below(random, i % 9 == 0 ? 9000 : 90)}, rate);
  std::vector<std::vector<View>> wanted(formulas.size());
  std::ranges::transform(formulas, wanted.begin(), wanted_outputs);
  run_as_batch(backend, formulas);
  for (size_t i = 0; i < formulas.size(); ++i) check_outputs(formulas[i], wanted[i]);

  // The second item reads what the first wrote.
  const TestFormula step = descent(random, {5000}, rate);
  TestFormula twin = step;
  for (const int i : {0, 1}) twin.inputs[i] = twin.outputs[i] = step.inputs[i].cloned();
  twin.run(backend);
  const std::vector<View> after_two = wanted_outputs(twin);
  run_as_batch(backend, {step, step});
  check_outputs(step, after_two);
}

void check_formula_refusals(const Backend& backend) {
  Random random(13);
  const TestFormula good = descent(random, {2, 3}, View::of(DType::Float32, {0.9}, {}));
  const std::vector<View> untouched{good.outputs[0].cloned(), good.outputs[1].cloned()};
  const auto refuses = [&](const char* message, auto spoil) {
    TestFormula bad = good;
    spoil(bad);
    CHECK_THROWS_WITH(bad.run(backend), says(message));
    CHECK_THROWS_WITH(run_as_batch(backend, {good, bad}), says(message));
    check_outputs(good, untouched);
  };
  refuses("output 0 overlaps output 1", [](TestFormula& bad) { bad.outputs[1] = bad.outputs[0]; });
  refuses("output 1 has shape (3, 2), but output 0 has shape (2, 3)",
          [](TestFormula& bad) { bad.outputs[1] = View::dense(DType::Float32, {3, 2}); });
  refuses("output 1 has a zero stride on axis 0",
          [](TestFormula& bad) { bad.outputs[1] = bad.outputs[1].with({2, 3}, {0, 1}); });
  refuses("output 1 is value 8, but the inputs and earlier steps are values 0 to 7",
          [](TestFormula& bad) { bad.results[1] = 8; });
  refuses("step 2: Where: operand 2 is value 6",
          [](TestFormula& bad) { bad.steps[2] = {OpId::Where, {0, 1, 6}, DType::Float32}; });
  refuses("takes up to 64 outputs", [](TestFormula& bad) {
    bad.results.resize(DYAD_MAX_OUTPUTS + 1);
    bad.outputs.resize(DYAD_MAX_OUTPUTS + 1, bad.outputs[0]);
  });
  CHECK(backend.run(nullptr, nullptr) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("the prepared formula is null"));
  CHECK(backend.run_batch(nullptr, 0) == DYAD_OK);
  CHECK(backend.run_batch(nullptr, 1) == DYAD_BAD_ARGUMENT);
}

}  // namespace dyad::test
