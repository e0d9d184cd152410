#include "engine/fused_task.h"

#include <fmt/format.h>
#include <ops/promotion.h>

#include <algorithm>
#include <array>

#include "engine/errors.h"
#include "engine/op_lookup.h"

namespace dyad::detail {
namespace {

constexpr size_t kMaxValues = kMaxInputs + kMaxSteps;

void check_counts(const FusedRequest& request) {
  if (request.input_count > kMaxInputs) {
    refuse(fmt::format("input {}: a fused call takes up to {} inputs, but got {}", kMaxInputs, kMaxInputs,
                       request.input_count));
  }
  if (request.step_count > kMaxSteps) {
    refuse(fmt::format("step {}: a fused call takes up to {} steps, but got {}", kMaxSteps, kMaxSteps,
                       request.step_count));
  }
  if (request.input_count < 1)
    refuse(fmt::format("a fused call needs an input, but got {}", request.input_count));
  if (request.step_count < 1)
    refuse(fmt::format("a fused call needs a step, but got {}", request.step_count));
  if (request.inputs == nullptr) refuse("the list of inputs is null");
  if (request.steps == nullptr) refuse("the list of steps is null");
}

DType stated_type(int64_t bits, OpId op) {
  DType type = DType::None;
  if (bits != 0 && read_type(bits, DType::None, kZ, type))
    refuse(op, fmt::format("its type {:#x} is not the shape-info bits of a supported type", bits));
  return type;
}

// `earlier` has the types of the values so far. `z` is None unless this step is the last.
Step read_step(const dyad_step& given, std::span<const DType> earlier, DType z) {
  const Op& op = require_op(given.family, given.op_num);
  for (const auto& [operand, value] : {std::pair{kX, given.x}, {kY, given.y}}) {
    if (static_cast<size_t>(value) >= earlier.size()) {
      refuse(op.id, fmt::format("{} is value {}, but the inputs and earlier steps are values 0 to {}",
                                operand_name(operand), value, earlier.size() - 1));
    }
  }
  Types types{earlier[given.x], earlier[given.y], z};
  if (types.z == DType::None) types.z = stated_type(given.type, op.id);
  if (types.z == DType::None) types.z = result_type(op, types.x, types.y);

  const GivenExtras extras{given.extra, given.extra_count};
  Step step{};
  throw_if(make_step(op, given.x, given.y, types, extras, step), op.id);
  throw_if(read_params(op, types, extras, step.params), op.id);
  return step;
}

std::span<uint8_t> inputs_of(Step& step) { return {step.input, op_of(step.kernel).arity}; }

// Removes the steps that z does not need, and notes which inputs are read and when each result is last read.
void drop_unused_steps(FusedTask& task) {
  std::array<bool, kMaxValues> is_used{};
  const int values = task.inputs + task.step_count;
  is_used[values - 1] = true;
  for (int value = values - 1; value >= task.inputs; --value) {
    for (const int input : inputs_of(task.step[value - task.inputs])) is_used[input] |= is_used[value];
  }

  std::array<uint8_t, kMaxValues> renumbered{};
  task.inputs_read = 0;
  task.step_count = 0;
  for (int value = task.inputs; value < values; ++value) {
    if (!is_used[value]) continue;
    const int index = task.step_count++;
    renumbered[value] = static_cast<uint8_t>(task.inputs + index);
    task.step[index] = task.step[value - task.inputs];
    for (uint8_t& input : inputs_of(task.step[index])) {
      if (input < task.inputs) {
        task.inputs_read |= 1U << input;
      } else {
        input = renumbered[input];
        task.step[input - task.inputs].last_use = static_cast<uint8_t>(index);
      }
    }
  }
}

void check_task(const FusedRequest& request, FusedTask& task) {
  check_counts(request);
  task.inputs = request.input_count;
  task.outputs = 1;
  task.step_count = request.step_count;

  std::array<DType, kMaxValues> types{};
  throw_if(read_shape_info(request.z_shape_info, DType::None, task.z(), task.operand[task.z()]), task);
  for (int i = 0; i < task.inputs; ++i) {
    throw_if(read_shape_info(request.inputs[i].shape_info, DType::None, i, task.operand[i]), task);
    types[i] = task.operand[i].type;
  }
  throw_if(check_shapes(task), task);

  for (int i = 0; i < task.step_count; ++i) {
    const DType z = i + 1 == task.step_count ? task.operand[task.z()].type : DType::None;
    with_error_prefix("step", i, [&] {
      task.step[i] = read_step(request.steps[i], std::span(types).first(task.inputs + i), z);
    });
    types[task.inputs + i] = task.step[i].types.z;
  }
  drop_unused_steps(task);
}

}  // namespace

std::string operand_name(const FusedTask& task, int operand) {
  return operand == task.z() ? "z" : fmt::format("input {}", operand);
}

std::unique_ptr<Prepared<FusedTask>> prepare(const FusedRequest& request) {
  auto prepared = std::make_unique_for_overwrite<Prepared<FusedTask>>();
  check_task(request, prepared->task);
  prepared->make_plan();
  return prepared;
}

std::array<const void*, FusedTask::kMaxOperands> pointers_of(const FusedRequest& request) {
  std::array<const void*, FusedTask::kMaxOperands> pointers{};
  std::ranges::transform(std::span(request.inputs, request.input_count), pointers.begin(), &dyad_input::data);
  pointers[request.input_count] = request.z;
  return pointers;
}

}  // namespace dyad::detail
