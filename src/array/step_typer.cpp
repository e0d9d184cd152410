#include "array/step_typer.h"

#include <fmt/format.h>
#include <ops/promotion.h>

#include <algorithm>

#include "cpu/execute.h"
#include "engine/op_lookup.h"

namespace dyad::detail {
namespace {

Constant stored_as(const Number& number, DType type) {
  Constant constant{0, type};
  number.store(type, &constant.bits);
  return constant;
}

// A short float helps a single op to a faster kernel, but in a formula it would only need converting.
Constant without_short_float(const Constant& constant) {
  return is_short_float(constant.type)
             ? stored_as(Number::of(to_double(constant.type, &constant.bits)), DType::Float32)
             : constant;
}

Number compute_on_numbers(const Op& op, const CallTypes& types, std::span<const double> extras) {
  const dyad_input x = types.constant[kX].input();
  const dyad_input y = types.constant[kY].input();
  uint64_t bits = 0;
  cpu::execute(op, request_of({x.data, x.shape_info, y.data, y.shape_info, &bits, scalar_shape_info(types.z)},
                              {extras.data(), static_cast<int>(extras.size())}));
  if (types.z == DType::Float64) return Number::of(ieee::bit_cast<double>(bits));
  if (types.z == DType::Bool) return Number::of(bits != 0);
  return types.z == DType::UInt64 ? Number::of(bits) : Number::of(static_cast<int64_t>(bits));
}

}  // namespace

StepTyper::StepTyper(std::span<const TypeOrNumber> arguments) : argument_count_(arguments.size()) {
  typed_.inputs.reserve(DYAD_MAX_INPUTS);
  typed_.steps.reserve(DYAD_MAX_STEPS / 4);
  typed_.inputs.resize(arguments.size());
  for (size_t i = arguments.size(); i-- > 0;) {
    if (arguments[i].is_number()) free_inputs_.push_back(static_cast<int>(i));
  }
}

int StepTyper::index_of(const TypedValue& value, const Constant& constant) {
  if (!value.what.is_number()) return value.index + (value.is_step ? kFirstStep : 0);
  auto index =
      static_cast<size_t>(std::ranges::find(typed_.inputs, std::optional(constant)) - typed_.inputs.begin());
  if (index < typed_.inputs.size()) return static_cast<int>(index);
  if (free_inputs_.empty()) {
    typed_.inputs.emplace_back();
  } else {
    index = static_cast<size_t>(free_inputs_.back());
    free_inputs_.pop_back();
  }
  typed_.inputs[index] = constant;
  return static_cast<int>(index);
}

TypedValue StepTyper::append(const Op& op, std::array<int, kMaxArity> operands,
                             std::span<const double> extras, DType type) {
  typed_.steps.push_back({static_cast<int>(op.family),
                          op_num_of(op.id),
                          {operands[0], operands[1], operands[2]},
                          extras.data(),
                          static_cast<int>(extras.size()),
                          shape_info_bits(type)});
  return {{type}, static_cast<int>(typed_.steps.size()) - 1, true, op.rule != Rule::Copy};
}

TypedValue StepTyper::add_where(std::array<const TypedValue*, kMaxArity> operands, DType type) {
  const auto own = [&](int i) {
    return operands[i]->what.is_number() ? operands[i]->what.number.type : operands[i]->what.type;
  };
  const auto nominal = [&](int i, int other) {
    if (!operands[i]->what.is_number()) return own(i);
    // A number's type never depends on its value, so C++ knows it at compile time.
    return weak_type(own(i), operands[other]->what.is_number() ? DType::Bool : own(other));
  };
  const DType promoted = promote(nominal(1, 2), nominal(2, 1));
  std::array<int, kMaxArity> indices{};
  for (int i = 0; i < kMaxArity; ++i) {
    const TypeOrNumber& what = operands[i]->what;
    indices[i] = index_of(*operands[i],
                          what.is_number() ? stored_as(what.number, i == 0 ? own(0) : promoted) : Constant{});
  }
  if (is_float(promoted) && type != DType::None && !is_float(type)) typed_.truncated_to = type;
  return append(kOp<OpId::Where>, indices, {}, type == DType::None ? promoted : type);
}

TypedValue StepTyper::add_step(const Op& op, std::array<const TypedValue*, kMaxArity> operands,
                               std::span<const double> extras, DType type) {
  TypedValue result;
  with_error_prefix("step", std::ssize(typed_.steps), [&] {
    if (op.id == OpId::Where) {
      result = add_where(operands, type);
      return;
    }
    const TypedValue& x = *operands[0];
    const TypedValue& y = *operands[op.arity - 1];
    const CallTypes types = choose_types(op, x.what, y.what, type, !extras.empty());
    if (types.drops_fractions) typed_.truncated_to = types.z;
    if (x.what.is_number() && y.what.is_number() && type == DType::None) {
      result = {{.number = compute_on_numbers(op, types, extras)}};
      return;
    }
    result = append(op,
                    {index_of(x, without_short_float(types.constant[kX])),
                     index_of(y, without_short_float(types.constant[kY]))},
                    extras, types.z);
  });
  return result;
}

void StepTyper::add_output(TypedValue value, DType type) {
  if (type == DType::None) type = value.what.is_number() ? value.what.number.type : value.what.type;
  if (value.is_arithmetic && is_float(value.what.type) && !is_float(type)) typed_.truncated_to = type;
  if (!value.is_step) value = add_step(kOp<OpId::CopyPws>, {&value, &value}, {}, type);
  typed_.results.push_back(index_of(value, {}));
  typed_.result_types.push_back(type);
}

TypedSteps StepTyper::finish() && {
  for (const int unused : free_inputs_) typed_.inputs[unused] = Constant{0, DType::Bool};
  const auto input_count = static_cast<int>(typed_.inputs.size());
  if (input_count > DYAD_MAX_INPUTS) {
    refuse(fmt::format(
        "a fused expression takes up to {} inputs and distinct numbers together, but has {} and {}",
        int{DYAD_MAX_INPUTS}, argument_count_, typed_.inputs.size() - argument_count_));
  }
  const auto renumber = [&](int& value) { value += value >= kFirstStep ? input_count - kFirstStep : 0; };
  for (dyad_formula_step& step : typed_.steps) std::ranges::for_each(step.operand, renumber);
  std::ranges::for_each(typed_.results, renumber);
  return std::move(typed_);
}

}  // namespace dyad::detail
