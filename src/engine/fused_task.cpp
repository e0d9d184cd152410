#include "engine/fused_task.h"

#include <fmt/format.h>
#include <ops/promotion.h>

#include <algorithm>
#include <array>

#include "engine/float_environment.h"
#include "engine/op_lookup.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

constexpr size_t kMaxValues = kMaxInputs + kMaxSteps;

DType stated_type(int64_t bits, OpId op) {
  DType type = DType::None;
  if (bits != 0 && read_type(bits, DType::None, kZ, type))
    refuse(op, fmt::format("its type {:#x} is not the shape-info bits of a supported type", bits));
  return type;
}

std::string describe_missing_value(std::string_view name, int value, size_t count) {
  return fmt::format("{} is value {}, but the inputs and earlier steps are values 0 to {}", name, value,
                     count - 1);
}

// Where computes in the type that its two choices promote to.
Step read_choice(const int (&operand)[kMaxArity], std::span<const DType> earlier, DType z) {
  Step step{};
  step.kernel = OpId::Where;
  std::ranges::copy(operand, step.input);
  step.compute = promote(earlier[operand[1]], earlier[operand[2]]);
  step.types = {earlier[operand[1]], earlier[operand[2]], z == DType::None ? step.compute : z};
  return step;
}

// `earlier` has the types of the values so far. `z` is None unless an output takes this step.
Step read_step(const dyad_formula_step& given, std::span<const DType> earlier, DType z) {
  const Op& op = require_op(given.family, given.op_num, kMaxArity);
  for (int i = 0; i < op.arity; ++i) {
    constexpr const char* kNamesInWhere[] = {"the condition", "a", "b"};
    if (static_cast<size_t>(given.operand[i]) >= earlier.size())
      refuse(op.id, describe_missing_value(op.id == OpId::Where ? kNamesInWhere[i] : operand_name(i),
                                           given.operand[i], earlier.size()));
  }
  if (const DType stated = stated_type(given.type, op.id); stated != DType::None) z = stated;
  if (op.id == OpId::Where) return read_choice(given.operand, earlier, z);

  const int x = given.operand[0];
  const int y = given.operand[op.arity - 1];
  const Types types{earlier[x], earlier[y], z != DType::None ? z : result_type(op, earlier[x], earlier[y])};
  const GivenExtras extras{given.extra, given.extra_count};
  Step step{};
  throw_if(make_step(op, x, y, types, extras, step), op.id);
  throw_if(read_params(op, types, extras, step.params), op.id);
  step.params.user = nullptr;  // The task outlives the caller's extras.
  return step;
}

std::span<uint8_t> inputs_of(Step& step) { return {step.input, step.kernel == OpId::Where ? 3U : 2U}; }

// Removes the steps that no output needs, and notes which inputs are read.
void drop_unused_steps(FusedTask& task) {
  std::array<bool, kMaxValues> is_used{};
  const std::span results(task.result, static_cast<size_t>(task.outputs));
  for (const int value : results) is_used[value] = true;
  const int values = task.inputs + task.step_count;
  for (int value = values - 1; value >= task.inputs; --value) {
    for (const int input : inputs_of(task.step[value - task.inputs])) is_used[input] |= is_used[value];
  }

  std::array<uint8_t, kMaxValues> renumbered{};
  task.inputs_read = 0;
  task.step_count = 0;
  for (int value = 0; value < task.inputs; ++value) {
    renumbered[value] = static_cast<uint8_t>(value);
    task.inputs_read |= is_used[value] ? 1U << value : 0;
  }
  for (int value = task.inputs; value < values; ++value) {
    if (!is_used[value]) continue;
    renumbered[value] = static_cast<uint8_t>(task.inputs + task.step_count);
    Step& step = task.step[task.step_count++] = task.step[value - task.inputs];
    for (uint8_t& input : inputs_of(step)) input = renumbered[input];
  }
  for (uint8_t& value : results) value = renumbered[value];
}

void read_operands(const FusedRequest& request, FusedTask& task) {
  const ShapeRef& z = task.operand[task.z()];
  for (int i = task.z(); i < task.count(); ++i) {
    const dyad_output& output = request.outputs[i - task.z()];
    throw_if(read_shape_info(output.shape_info, DType::None, i, task.operand[i]), task);
    if (task.operand[i].length != z.length ||
        !std::ranges::equal(extents_of(task.operand[i]), extents_of(z))) {
      refuse(fmt::format("{} has shape {}, but output 0 has shape {}", operand_name(task, i),
                         shape_text(extents_of(task.operand[i])), shape_text(extents_of(z))));
    }
    const size_t values = request.inputs.size() + request.steps.size();
    if (static_cast<size_t>(output.value) >= values)
      refuse(describe_missing_value(operand_name(task, i), output.value, values));
    task.result[i - task.z()] = static_cast<uint8_t>(output.value);
  }
  for (int i = 0; i < task.inputs; ++i)
    throw_if(read_shape_info(request.inputs[i], DType::None, i, task.operand[i]), task);
  throw_if(check_shapes(task), task);
}

void check_task(const FusedRequest& request, FusedTask& task) {
  check_fused_counts(std::ssize(request.inputs), std::ssize(request.steps), std::ssize(request.outputs));
  task.inputs = static_cast<int>(request.inputs.size());
  task.outputs = static_cast<int>(request.outputs.size());
  task.step_count = static_cast<int>(request.steps.size());
  read_operands(request, task);

  std::array<DType, kMaxValues> types{};
  for (int i = 0; i < task.inputs; ++i) types[i] = task.operand[i].type;
  for (int i = 0; i < task.step_count; ++i) {
    const int value = task.inputs + i;
    const auto taker =
        std::ranges::find(request.outputs, value, &dyad_output::value) - request.outputs.begin();
    const DType z = taker < task.outputs ? task.operand[task.z() + taker].type : DType::None;
    with_error_prefix("step", i,
                      [&] { task.step[i] = read_step(request.steps[i], std::span(types).first(value), z); });
    types[value] = task.step[i].types.z;
  }
  drop_unused_steps(task);
}

}  // namespace

std::string operand_name(const FusedTask& task, int operand) {
  if (operand < task.z()) return fmt::format("input {}", operand);
  return task.outputs == 1 ? "z" : fmt::format("output {}", operand - task.z());
}

void check_fused_counts(int64_t inputs, int64_t steps, int64_t outputs) {
  for (const auto& [noun, count, limit] : {std::tuple{"input", inputs, kMaxInputs},
                                           {"step", steps, kMaxSteps},
                                           {"output", outputs, kMaxOutputs}}) {
    if (count > limit)
      refuse(fmt::format("{0} {1}: a fused call takes up to {1} {0}s, but got {2}", noun, limit, count));
  }
  if (inputs < 1) refuse(fmt::format("a fused call needs an input, but got {}", inputs));
  if (steps < 1) refuse(fmt::format("a fused call needs a step, but got {}", steps));
  if (outputs < 1) refuse(fmt::format("a fused call needs an output, but got {}", outputs));
}

std::unique_ptr<Prepared<FusedTask>> prepare(const FusedRequest& request) {
  auto prepared = std::make_unique_for_overwrite<Prepared<FusedTask>>();
  const DefaultFloatEnvironment environment;
  check_task(request, prepared->task);
  prepared->make_plan();
  return prepared;
}

}  // namespace dyad::detail
