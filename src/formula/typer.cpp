#include "formula/typer.h"

#include <fmt/format.h>
#include <loops/plan/check.h>
#include <ops/promotion.h>

#include <algorithm>

#include "array/rules.h"
#include "array/shapes.h"
#include "engine/float_environment.h"
#include "engine/shape_info_builder.h"
#include "formula/functions.h"
#include "formula/reductions.h"
#include "fusion/known_exponent.h"

namespace dyad::detail {
namespace {

// Counts the results and the steps that use each value of the graph. A step that no result needs uses
// nothing.
std::vector<int> count_uses(const Graph& graph) {
  std::vector<int> uses(graph.input_count() + graph.nodes().size());
  for (const int result : graph.results()) ++uses[result];
  for (size_t i = graph.nodes().size(); i-- > 0;) {
    const Graph::Node& node = graph.nodes()[i];
    if (node.function == Graph::Node::kNumber || uses[graph.input_count() + i] == 0) continue;
    for (const int operand : node.operand) {
      if (operand >= 0) ++uses[operand];
    }
  }
  return uses;
}

// A step that only an output uses is computed for that output's type, as a single call would be. C has that
// rule for any step that an output uses.
DType wanted_type(const Graph& graph, int value, int uses, std::span<const DType> outputs) {
  const DType stated = graph.nodes()[value - graph.input_count()].type;
  if (stated != DType::None || (uses != 1 && graph.rules() != Rules::C)) return stated;
  const auto output = std::ranges::find(graph.results(), value) - graph.results().begin();
  return output < std::ssize(outputs) ? outputs[output] : DType::None;
}

// The x and y in a step's error are the step's operands, and not the formula's.
[[noreturn]] void rethrow_for_step(const Graph& graph, int step, Function function, const Error& error) {
  if (!graph.is_one_call())
    rethrow_reworded(error, fmt::format("step {}: ", step), [&](int operand, std::string_view name) {
      if (graph.rules() == Rules::C || operand == kZ) return std::string(name);
      // The caller may have inputs named x and y.
      return std::string(operand_of_caller(definition_of(function), operand) == 0 ? "its first operand"
                                                                                  : "its second operand");
    });
  rethrow_reworded(error, "", [&](int operand, std::string_view /*name*/) {
    return mention(graph.name_of_operand(operand_of_caller(definition_of(function), operand)));
  });
}

ValueShape value_shape(const ShapeRef& array) {
  return {{array.extents, array.extents + array.rank}, {array.strides, array.strides + array.rank}};
}

// A reduction's own result is never broadcast, since such an output more likely means that an axis is wrong.
TypedTerm fitted_to_output(Typer& typer, const Graph& graph, size_t output, const TypedTerm& term,
                           const ShapeRef& array) {
  const std::vector<int64_t> extents = typer.shapes()[typer.shape_of(term)].extents;
  if (std::ranges::equal(extents, extents_of(array))) return term;
  const auto node = graph.results()[output] - static_cast<int>(graph.input_count());
  const bool is_reduction = node >= 0 && Function::from_id(graph.nodes()[node].function).reduction();
  if (is_reduction || !broadcasts(extents, extents_of(array))) {
    refuse(fmt::format("{} has shape {}, but its result has shape {}",
                       mention(graph.name_of_operand(graph.input_count() + output)),
                       shape_text(extents_of(array)), shape_text(extents)),
           Error::Cause::Shape);
  }
  // An integer must fit the output. A float keeps its own type, so that an integer output can refuse it.
  const DType own = own_type(term.what);
  TypedTerm filled = typer.filled(term, term.what.is_number() && !is_float(own) ? array.type : own,
                                  typer.shapes().add(value_shape(array)));
  filled.may_truncate = term.may_truncate;
  return filled;
}

}  // namespace

TypedFormula type_formula(const Graph& graph, std::span<const TypeOrNumber> inputs,
                          std::span<const DType> outputs, std::span<const ShapeRef> layouts) {
  DYAD_ASSERT(outputs.size() == graph.results().size());
  graph.require_input_count(inputs.size());
  const DefaultFloatEnvironment environment;

  std::vector<Number> sources(graph.numbers().begin(), graph.numbers().end());
  std::vector<TypedValue> values;
  std::vector<TypedTerm> terms;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    terms.push_back(
        {inputs[i], static_cast<int>(inputs[i].is_number() ? sources.size() : values.size()), true});
    if (inputs[i].is_number()) {
      sources.push_back(inputs[i].number);
    } else {
      values.push_back({TypedValue::Kind::Input, inputs[i].type, i});
    }
  }
  TypedFormula formula{FormulaNumbers(std::move(sources)), std::move(values)};
  formula.has_shapes = graph.has_reductions() && layouts.size() >= inputs.size();
  for (TypedValue& input : formula.values)
    input.shape = formula.has_shapes ? formula.shapes.add(value_shape(layouts[input.index])) : 0;
  Typer typer(formula, graph.rules());

  const std::vector<int> uses = count_uses(graph);
  std::span<const double> later_extras = graph.extras();
  for (int step = 0; const Graph::Node& node : graph.nodes()) {
    if (node.function == Graph::Node::kNumber) {
      terms.push_back(typer.number_in(node.operand[0]));
      continue;
    }
    const auto value = static_cast<int>(terms.size());
    const Function function = Function::from_id(node.function);
    std::vector<TypedTerm> operands;
    for (const int operand : std::span(node.operand).first(definition_of(function).arity))
      operands.push_back(terms[operand]);
    try {
      // C checks even a step that no output needs.
      terms.push_back(uses[value] == 0 && graph.rules() != Rules::C
                          ? TypedTerm{}
                          : typer.add_step(function, operands, later_extras.first(node.extra_count),
                                           wanted_type(graph, value, uses[value], outputs)));
    } catch (const Error& error) {
      rethrow_for_step(graph, step, function, error);
    }
    later_extras = later_extras.subspan(node.extra_count);
    ++step;
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const TypedTerm& term = terms[graph.results()[i]];
    const bool has_own_shape = formula.has_shapes && layouts.size() > inputs.size();
    typer.add_output(
        has_own_shape ? fitted_to_output(typer, graph, i, term, layouts[inputs.size() + i]) : term,
        outputs[i]);
  }
  return formula;
}

TypedTerm Typer::add_step(Function function, std::span<const TypedTerm> operands,
                          std::span<const double> extras, DType type) {
  if (const auto reduction = function.reduction())
    return converted(add_reduction(*this, *reduction, operands.front(), extras, type), type);
  const FunctionDefinition& definition = definition_of(function);
  if (definition.formula != nullptr) return converted(definition.formula(*this, operands, extras), type);
  const Op& op = op_of(definition.op);
  const std::array reversed{operands.back(), operands.front()};
  if (definition.is_reversed) operands = reversed;
  // Python's arithmetic among numbers does not depend on the type that its result goes to.
  if (definition.is_numpys && std::ranges::all_of(operands, &TypeOrNumber::is_number, &TypedTerm::what))
    return converted(add_op(op, true, operands, extras, DType::None), type);
  return add_op(op, definition.is_numpys, operands, extras, type);
}

void Typer::add_output(const TypedTerm& term, DType type) {
  if (type == DType::None) type = own_type(term.what);
  if (rules_ == Rules::Arrays && !term.may_truncate && is_float(own_type(term.what)) && !is_float(type))
    refuse_truncation(type);
  const bool is_step = !term.what.is_number() && formula_.values[term.index].kind == TypedValue::Kind::Step;
  formula_.results.push_back(is_step ? term.index : cast(term, type).index);
  formula_.result_types.push_back(type);
}

TypedTerm Typer::converted(const TypedTerm& term, DType type) {
  if (type == DType::None || type == term.what.type) return term;
  if (is_float(own_type(term.what)) && !is_float(type)) refuse_truncation(type);
  return cast(term, type);
}

TypedTerm Typer::add_op(const Op& op, bool is_numpys, std::span<const TypedTerm> operands,
                        std::span<const double> extras, DType type) {
  if (op.arity == 3) return add_choice(operands, type);
  const TypedTerm& x = operands.front();
  const TypedTerm& y = operands.back();
  if (x.what.is_number() && y.what.is_number() && type == DType::None)
    return number_in(formula_.numbers.add_result(op, is_numpys, x.index, y.index, extras));

  const CallTypes call = choose_types(op, x.what, y.what, type, !extras.empty());
  if (rules_ == Rules::Arrays) require_sensible_types(op, call, extras);
  const int values[] = {value_of(x, {op.id, call, kX, is_numpys, true}),
                        value_of(y, {op.id, call, kY, is_numpys, true})};
  const auto type_read = [&](const TypedTerm& term, int value) {
    return term.what.is_number() ? formula_.values[value].type : term.what.type;
  };
  const Types types{type_read(x, values[kX]), type_read(y, values[kY]), call.types.z};
  const GivenExtras given{extras.data(), static_cast<int>(extras.size())};
  Step step{};
  throw_if(make_step(op, kX, kY, types, given, step), op.id);
  throw_if(read_params(op, types, given, step.params), op.id);
  step.params.user = nullptr;  // The step outlives the caller's extras.
  if (const TypedValue& exponent = formula_.values[values[step.input[kY]]];
      step.kernel == OpId::Pow && exponent.kind == TypedValue::Kind::Constant && is_float(step.compute) &&
      exponent.type == step.compute)
    set_known_exponent(step.params, formula_.numbers.use_as_exponent(exponent.index));
  TypedTerm result = share(step, {values[step.input[0]], values[step.input[1]], -1}, operands);
  result.may_truncate = op.rule == Rule::Copy;
  return result;
}

// Where computes in the type that its two choices promote to.
TypedTerm Typer::add_choice(std::span<const TypedTerm> operands, DType type) {
  const auto nominal = [](const TypeOrNumber& choice, const TypeOrNumber& other) {
    // A number's type never depends on its value, so C++ knows it at compile time.
    return choice.is_number() ? weak_type(choice.number.type, other.is_number() ? DType::Bool : other.type)
                              : choice.type;
  };
  const DType promoted =
      promote(nominal(operands[1].what, operands[2].what), nominal(operands[2].what, operands[1].what));
  if (type == DType::None) type = promoted;
  if (rules_ == Rules::Arrays && is_float(promoted) && !is_float(type)) refuse_truncation(type);
  std::array<int, kMaxArity> values{};
  for (int i = 0; i < kMaxArity; ++i) {
    const DType stored = i == 0 ? own_type(operands[0].what) : promoted;
    values[i] = value_of(operands[i], {OpId::Where, {{stored, stored, stored}, stored}});
  }
  return share({.params = {},
                .kernel = OpId::Where,
                .input = {},
                .types = {promoted, promoted, type},
                .compute = promoted},
               values, operands);
}

TypedTerm Typer::tree(OpId op, const Params& params, const TypedTerm& term, const Domain& domain, int shape) {
  const DType type = term.what.type;
  const Step step{.params = params, .kernel = op, .input = {}, .types = {type, type, type}, .compute = type};
  return share({TypedValue::Kind::Step,
                type,
                0,
                step,
                {term.index, -1, -1},
                shape,
                StepKind::Reduction,
                number_of(domain)});
}

TypedTerm Typer::search(const TypedTerm& term, const TypedTerm& wanted, DType type, const Domain& domain,
                        int shape) {
  const DType searched = term.what.type;
  const Step step{.params = {},
                  .kernel = OpId::MinPairwise,
                  .input = {},
                  .types = {searched, searched, type},
                  .compute = searched};
  const int nowhere = value_of(number(type == DType::Int32 ? INT32_MAX : INT64_MAX),
                               {OpId::Where, {{type, type, type}, type}});
  return share({TypedValue::Kind::Step,
                type,
                0,
                step,
                {term.index, wanted.index, nowhere},
                shape,
                StepKind::Search,
                number_of(domain)});
}

TypedTerm Typer::filled(const TypedTerm& term, DType type, int shape) {
  TypedValue copy = formula_.values[cast(term, type).index];
  copy.shape = shape;
  return share(copy);
}

int Typer::value_of(const TypedTerm& term, const NumberRole& role) {
  if (!term.what.is_number()) return term.index;
  const int constant = formula_.numbers.add_use(term.index, role);
  if (constant == std::ssize(value_of_constant_)) {
    value_of_constant_.push_back(static_cast<int>(formula_.values.size()));
    formula_.values.push_back(
        {TypedValue::Kind::Constant, formula_.numbers.constants()[constant].type, constant});
  }
  return value_of_constant_[constant];
}

TypedTerm Typer::share(const Step& step, std::array<int, kMaxArity> values,
                       std::span<const TypedTerm> operands) {
  std::array<int, kMaxArity> shapes{};
  std::ranges::transform(operands, shapes.begin(), [&](const TypedTerm& term) { return shape_of(term); });
  return share({TypedValue::Kind::Step, step.types.z, 0, step, values, formula_.shapes.broadcast(shapes)});
}

int Typer::number_of(const Domain& domain) {
  const auto number = std::ranges::find(formula_.domains, domain) - formula_.domains.begin();
  if (number == std::ssize(formula_.domains)) formula_.domains.push_back(domain);
  return static_cast<int>(number);
}

TypedTerm Typer::share(const TypedValue& value) {
  const Step& step = value.step;
  const Params& p = step.params;
  // OnLongIntegers reads every long integer as a float64, so only its params tell the signed ones apart.
  const uint64_t signs = (p.x_is_signed ? 1U : 0U) | (p.y_is_signed ? 2U : 0U);
  const StepKey key{step.kernel,
                    value.operand,
                    {step.types.x, step.types.y, step.types.z, step.compute},
                    {p.extra[0], p.extra[1], p.extra[2], p.mode, signs},
                    value.shape,
                    value.step_kind,
                    value.domain};
  const auto [known, is_new] = value_of_step_.try_emplace(key, static_cast<int>(formula_.values.size()));
  if (is_new) formula_.values.push_back(value);
  return {{step.types.z}, known->second};
}

}  // namespace dyad::detail

dyad::DType dyad::result_type_of(Function function, std::span<const TypeOrNumber> operands,
                                 std::span<const double> extras, DType type) {
  using namespace detail;
  require_counts(definition_of(function), operands.size(), extras.size());
  return type_formula(Graph::of_one(function, extras), operands, {&type, 1}).result_types.front();
}
