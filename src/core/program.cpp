#include "core/program.h"

#include <dyad/detail/promotion.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/op_lookup.h"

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

// Pass a null `z` to read z itself.
Fault read_operand(dyad_input given, const ArrayRef* z, ArrayRef& array) {
  if (const Fault bad = read_shape_info(given.shape_info, DType::None, kZ, array)) return bad;
  array.data = static_cast<char*>(const_cast<void*>(given.data));
  if (z == nullptr) {
    z = &array;
    if (const Fault bad = z->length == 0 ? Fault{} : check_z_strides(*z)) return bad;
  }
  return z->length == 0 ? Fault{} : check_against_z(array, kZ, *z);
}

DType stated_type(int64_t bits, OpId op) {
  DType type = DType::None;
  if (bits != 0 && read_type(bits, DType::None, kZ, type))
    refuse(op, fmt::format("its type {:#x} is not the shape-info bits of a supported type", bits));
  return type;
}

// `earlier` has the types of the values so far. `z` is None unless this step is the last.
Program::Step read_step(const dyad_step& given, std::span<const DType> earlier, DType z) {
  Call call;
  const Op op = call.op = require_op(given.family, given.op_num);
  int operand[] = {given.x, given.y};
  for (const int i : {kX, kY}) {
    if (static_cast<size_t>(operand[i]) >= earlier.size()) {
      refuse(op.id, fmt::format("{} is value {}, but the inputs and earlier steps are values 0 to {}",
                                operand_name(i), operand[i], earlier.size() - 1));
    }
    call.array[i].type = earlier[operand[i]];
  }
  if (z == DType::None) z = stated_type(given.type, op.id);
  if (z == DType::None) z = result_type(op, earlier[given.x], earlier[given.y]);
  call.array[kZ].type = z;

  const Request extras = untyped_request(given.family, given.op_num, {}, given.extra, given.extra_count);
  throw_if(check_types(op.family, call.types()), op.id);
  throw_if(check_extra_count(extras, op), op.id);
  throw_if(check_extras(extras, call), op.id);

  if (!call.reads(kX)) operand[kX] = operand[kY];
  const int x = operand[call.operand_at(kX)];
  const int y = operand[call.operand_at(kY)];
  return {op.kernel,
          {x, y},
          {earlier[x], earlier[y], z},
          compute_type(op.rule, call.types(), extras_given(extras, op) > 0),
          call.params,
          0};
}

void drop_unused(Program& program) {
  std::array<bool, kMaxValues> is_used{};
  const int first_step = program.input_count();
  const int values = first_step + program.step_count();
  is_used[values - 1] = true;
  for (int value = values - 1; value >= first_step; --value) {
    for (const int operand : program.steps[value - first_step].operand) is_used[operand] |= is_used[value];
  }

  std::array<int, kMaxValues> renumbered{};
  for (int value = 0, kept = 0; value < values; ++value) renumbered[value] = is_used[value] ? kept++ : -1;
  std::erase_if(program.inputs, [&](const Program::Input& input) { return !is_used[input.given_as]; });
  int kept = 0;
  for (int value = first_step; value < values; ++value) {
    if (!is_used[value]) continue;
    Program::Step& step = program.steps[kept] = program.steps[value - first_step];
    for (int& operand : step.operand) {
      operand = renumbered[operand];
      if (operand >= program.input_count()) program.steps[operand - program.input_count()].last_use = kept;
    }
    ++kept;
  }
  program.steps.resize(kept);
}

}  // namespace

Program::Program(const FusedRequest& request) {
  check_counts(request);
  if (const Fault bad = read_operand({request.z, request.z_shape_info}, nullptr, z))
    refuse(describe(bad, "z"));

  std::array<DType, kMaxValues> types{};
  inputs.resize(request.input_count);
  for (int i = 0; i < request.input_count; ++i) {
    ArrayRef& array = inputs[i].array;
    if (const Fault bad = read_operand(request.inputs[i], &z, array))
      refuse(describe(bad, fmt::format("input {}", i), &array, &z));
    inputs[i].given_as = i;
    types[i] = array.type;
  }

  steps.reserve(request.step_count);
  for (int i = 0; i < request.step_count; ++i) {
    const size_t value = inputs.size() + steps.size();
    within("step", i, [&] {
      steps.push_back(read_step(request.steps[i], std::span(types).first(value),
                                i + 1 == request.step_count ? z.type : DType::None));
    });
    types[value] = steps.back().types.z;
  }
  drop_unused(*this);
}

int Program::widest_size() const {
  int size = 1;
  for (const Step& step : steps)
    size = std::max(
        {size, size_of(step.types.x), size_of(step.types.y), size_of(step.types.z), size_of(step.compute)});
  return size;
}

void Program::plan(FusedPlan& plan) const {
  plan.operands = input_count() + 1;
  for (int i = 0; i < input_count(); ++i) walk_in_c_order(inputs[i].array, z, plan.walk[i]);
  walk_in_c_order(z, z, plan.walk[plan.z()]);
  plan.first = 0;
  plan.length = z.length;
  plan.tiled = false;
  GridOf<kMaxInputs + 1> grid;
  improve_order(grid, plan);
}

}  // namespace dyad::detail
