#include "fusion/bytecode.h"

#include <algorithm>
#include <map>

#include "fusion/kernel_result.h"

namespace dyad::detail {
namespace {

// A value, and the type that it is read as.
struct Value {
  int id;
  DType type;
};

class BytecodeWriter {
 public:
  explicit BytecodeWriter(const FusedTask& task) : task_(task), bytecode_{task.inputs, task.count(), {}, {}} {
    for (int i = 0; i < task.count(); ++i) bytecode_.types.push_back(task.operand[i].type);
    for (int i = 0; i < task.inputs; ++i) values_.push_back({i, task.operand[i].type});
  }

  Bytecode write() && {
    for (const Step& step : std::span(task_.step, task_.step_count)) values_.push_back(add_step(step));
    std::vector<Instruction> writes;
    for (int output = task_.z(); output < task_.count(); ++output) {
      const DType type = task_.operand[output].type;
      Value value = copied(values_[task_.result[output - task_.z()]], type);
      // Another output may overwrite this input before its own is written.
      if (value.id < task_.inputs && task_.outputs > 1)
        value = add({Action::Convert, type, type, {value.id, -1, -1}});
      writes.push_back({.action = Action::Write,
                        .type = type,
                        .result = type,
                        .operand = {value.id, -1, -1},
                        .output = output});
    }
    for (const Instruction& write : writes) add(write);
    return std::move(bytecode_);
  }

 private:
  Value add(const Instruction& instruction) {
    bytecode_.instructions.push_back(instruction);
    bytecode_.types.push_back(instruction.result);
    return {bytecode_.value_count() - 1, instruction.result};
  }

  // One of the two types is a compute type.
  Value converted(Value value, DType to) {
    if (share_bits(value.type, to)) return {value.id, to};
    const auto [known, is_new] = conversions_.try_emplace({value.id, value.type, to});
    if (is_new) known->second = add({Action::Convert, value.type, to, {value.id, -1, -1}});
    return known->second;
  }

  // Converts as CopyPws does. That also turns any non-zero byte of a bool input into 1.
  Value copied(Value value, DType to) {
    if (value.type == to && (to != DType::Bool || value.id >= task_.inputs)) return value;
    return converted(converted(value, compute_type(Rule::Copy, {value.type, value.type, to}, false)), to);
  }

  Value add_step(const Step& step) {
    const auto input = [&](int i) { return values_[step.input[i]]; };
    if (step.kernel == OpId::CopyPws) return copied(input(kY), step.types.z);
    if (step.kernel == OpId::Where) {
      const Value condition = input(0).type == DType::Bool ? input(0) : copied(input(0), DType::Bool);
      const Value a = copied(input(1), step.compute);
      const Value b = copied(input(2), step.compute);
      return copied(add({Action::Select, step.compute, step.compute, {a.id, b.id, condition.id}}),
                    step.types.z);
    }
    const Value x = converted({input(kX).id, step.types.x}, step.compute);
    const Value y = converted({input(kY).id, step.types.y}, step.compute);
    return converted(add({Action::Apply,
                          step.compute,
                          result_of_kernel(step),
                          {x.id, y.id, -1},
                          step.kernel,
                          step.params}),
                     step.types.z);
  }

  const FusedTask& task_;
  Bytecode bytecode_;
  std::vector<Value> values_;  // These are in the task's own numbering.
  std::map<std::tuple<int, DType, DType>, Value> conversions_;
};

}  // namespace

Bytecode write_bytecode(const FusedTask& task) { return BytecodeWriter(task).write(); }

std::string key_of_steps(const FusedTask& task) {
  std::string key;
  append_bytes(key, std::array{task.inputs, task.outputs, task.step_count});
  for (int i = 0; i < task.count(); ++i) append_bytes(key, task.operand[i].type);
  for (int i = 0; i < task.outputs; ++i) append_bytes(key, task.result[i]);
  for (const Step& step : std::span(task.step, task.step_count)) {
    const Params& p = step.params;
    append_bytes(key, p.extra);
    append_bytes(key, std::array<uint8_t, 4>{p.mode, p.x_is_signed, p.y_is_signed, p.extra_is_signed});
    append_bytes(key, step.kernel);
    append_bytes(key, step.input);
    append_bytes(key, std::array{step.types.x, step.types.y, step.types.z, step.compute});
  }
  return key;
}

}  // namespace dyad::detail
