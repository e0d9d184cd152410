#include "fusion/bytecode.h"

#include <algorithm>
#include <map>
#include <numeric>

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
  BytecodeWriter(const FusedTask& task, Searches searches)
      : task_(task), searches_(searches), bytecode_{task.inputs, task.count(), {}, {}} {
    for (const ShapeRef& operand : task.operands()) {
      bytecode_.types.push_back(operand.type);
      bytecode_.is_per_group.push_back(task.domain && task.domain->is_per_group(operand));
    }
    for (int i = 0; i < task.inputs; ++i) values_.push_back({i, task.operand[i].type});
  }

  Bytecode write() && {
    for (int i = 0; i < task_.step_count; ++i) {
      const Step& step = task_.step[i];
      switch (task_.step_kind[i]) {
        case StepKind::Op: values_.push_back(add_step(step)); break;
        case StepKind::Reduction: values_.push_back(add_reduction(step)); break;
        case StepKind::Search: values_.push_back(add_search(step)); break;
      }
    }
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
    bytecode_.is_per_group.push_back(gives_one_for_each_group(instruction));
    return {bytecode_.value_count() - 1, instruction.result};
  }

  [[nodiscard]] bool gives_one_for_each_group(const Instruction& instruction) const {
    const auto is_per_group = [&](int value) { return bool{bytecode_.is_per_group[value]}; };
    switch (instruction.action) {
      case Action::Reduce: return true;
      case Action::Position: return false;
      case Action::Write: return is_per_group(instruction.output);
      default: return std::ranges::all_of(instruction.operands(), is_per_group);
    }
  }

  // A value that is the same throughout its group is first spread over the group's elements.
  int spread(Value x) {
    if (!bytecode_.is_per_group[x.id]) return x.id;
    const int copy = add({Action::Convert, x.type, x.type, {x.id, -1, -1}}).id;
    bytecode_.is_per_group[copy] = false;
    return copy;
  }

  Value add_reduction(const Step& step) {
    const int x = spread(values_[step.input[kX]]);
    return add({Action::Reduce, step.compute, step.compute, {x, -1, -1}, step.kernel, step.params});
  }

  Value add_search(const Step& step) {
    const Value x = values_[step.input[kX]];
    const int wanted = values_[step.input[kY]].id;
    const DType type = step.types.z;
    if (searches_ == Searches::Keep)
      return add({Action::Reduce, x.type, type, {spread(x), wanted, -1}, step.kernel});
    const auto test = [&](OpId op, int other) {
      return add({Action::Apply, x.type, DType::Bool, {x.id, other, -1}, op}).id;
    };
    int position = add({Action::Position, type, type, {-1, -1, -1}}).id;
    const auto where = [&, every = position](int condition, int otherwise) {
      return add({Action::Select, type, type, {every, otherwise, condition}}).id;
    };
    position = where(test(OpId::EqualTo, wanted), values_[step.input[2]].id);
    if (is_float(x.type)) position = where(test(OpId::NotEqualTo, x.id), position);
    return add({Action::Reduce, type, type, {position, -1, -1}, step.kernel});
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
  Searches searches_;
  Bytecode bytecode_;
  std::vector<Value> values_;  // These are in the task's own numbering.
  std::map<std::tuple<int, DType, DType>, Value> conversions_;
};

}  // namespace

std::vector<int> Bytecode::made_values() const {
  std::vector<int> values(instructions.size());
  std::iota(values.begin(), values.end(), operand_count);
  return values;
}

std::vector<int> Bytecode::count_readers_outside(std::span<const int> values) const {
  std::vector<int> readers(types.size());
  for (const Instruction& instruction : instructions) {
    for (const int operand : instruction.operands()) ++readers[operand];
  }
  for (const int value : values) {
    for (const int operand : maker_of(value).operands()) --readers[operand];
  }
  return readers;
}

Bytecode write_bytecode(const FusedTask& task, Searches searches) {
  return BytecodeWriter(task, searches).write();
}

std::string key_of_steps(const FusedTask& task) {
  std::string key;
  append_bytes(key, std::array{task.inputs, task.outputs, task.step_count, task.domain ? 1 : 0});
  for (int i = 0; i < task.count(); ++i) append_bytes(key, task.operand[i].type);
  for (int i = 0; task.domain && i < task.count(); ++i)
    key += task.domain->is_per_group(task.operand[i]) ? 'g' : 'e';
  for (int i = 0; task.domain && i < task.step_count; ++i) append_bytes(key, task.step_kind[i]);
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
