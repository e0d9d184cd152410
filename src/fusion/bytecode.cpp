#include "fusion/bytecode.h"

#include "fusion/kernel_result.h"

#include <algorithm>
#include <array>

namespace dyad::detail {
namespace {

// Inputs and results share one numbering, in which instruction i gives value kMaxPassInputs + i.
struct Value {
  int id;
  DType type;
};

class BytecodeWriter {
 public:
  explicit BytecodeWriter(TaskView task) : task_(task) {
    constexpr size_t kUsualCount = 64;
    drafts_.reserve(kUsualCount);
    for (int i = 0; i < task.input_count; ++i) values_[i] = {i, task.operands[i].type};
  }

  Bytecode write() && {
    for (size_t i = 0; i < task_.steps.size(); ++i)
      values_[task_.input_count + i] = add_step(static_cast<int>(i));
    add_writes();
    return place_values();
  }

 private:
  struct Draft {
    Instruction instruction;
    std::array<int, kMaxArity> operand;
    int last_use = 0;
  };

  // A conversion that has been made, so that it need not be made again.
  struct Conversion {
    int id;
    DType from;
    Value result;
  };

  Value add(Instruction instruction, std::array<int, kMaxArity> operands) {
    const auto index = static_cast<int>(drafts_.size());
    drafts_.push_back({instruction, operands});
    for (int i = 0; i < instruction.operand_count(); ++i) {
      if (operands[i] >= kMaxPassInputs) drafts_[operands[i] - kMaxPassInputs].last_use = index;
    }
    return {kMaxPassInputs + index, instruction.result};
  }

  Value add_conversion(Value value, DType to) {
    return add({Action::Convert, {}, value.type, to, {}, 0, kNoSlot}, {value.id});
  }

  // One of the two types is a compute type.
  Value converted(Value value, DType to) {
    if (share_bits(value.type, to)) return {value.id, to};
    for (const Conversion& made : conversions_) {
      if (made.id == value.id && made.from == value.type && made.result.type == to) return made.result;
    }
    // Only so many are remembered, which bounds the slots that they hold.
    if (conversions_.size() == kMaxPassInputs) conversions_.erase(conversions_.begin());
    return conversions_.emplace_back(Conversion{value.id, value.type, add_conversion(value, to)}).result;
  }

  // Converts as CopyPws does. That also turns any non-zero byte of a bool input into 1.
  Value copied(Value value, DType to) {
    if (value.type == to && (to != DType::Bool || value.id >= kMaxPassInputs)) return value;
    return converted(converted(value, compute_type(Rule::Copy, {value.type, value.type, to}, false)), to);
  }

  Value add_step(int index) {
    const Step& step = task_.steps[index];
    const auto input = [&](int i) { return values_[step.input[i]]; };
    if (step.kernel == OpId::CopyPws) return copied(input(kY), step.types.z);
    if (step.kernel == OpId::Where) {
      const Value condition = input(0).type == DType::Bool ? input(0) : copied(input(0), DType::Bool);
      const Value a = copied(input(1), step.compute);
      const Value b = copied(input(2), step.compute);
      return copied(
          add({Action::Select, {}, step.compute, step.compute, {}, 0, kNoSlot}, {a.id, b.id, condition.id}),
          step.types.z);
    }

    // The newer operand converts first, since it may still be in registers.
    const int newer = input(kY).id > input(kX).id ? kY : kX;
    std::array<int, kMaxArity> operands{};
    for (const int i : {newer, 1 - newer})
      operands[i] = converted({input(i).id, i == kX ? step.types.x : step.types.y}, step.compute).id;
    return converted(add({Action::Apply,
                          step.kernel,
                          step.compute,
                          result_of_kernel(step),
                          {},
                          static_cast<uint8_t>(index),
                          kNoSlot},
                         operands),
                     step.types.z);
  }

  void add_writes() {
    std::vector<std::pair<int, int>> writes;  // Each is a value's id and its output.
    for (int i = 0; i < task_.output_count(); ++i) {
      Value value = copied(values_[task_.results[i]], task_.operands[task_.input_count + i].type);
      // Another output may overwrite this input before its own is written.
      if (value.id < kMaxPassInputs && task_.output_count() > 1) value = add_conversion(value, value.type);
      writes.emplace_back(value.id, i);
    }
    // The newest value goes first, and so needs no slot.
    std::ranges::sort(writes, std::greater());
    for (const auto& [id, output] : writes) {
      const DType type = task_.operands[task_.input_count + output].type;
      add({Action::Write, {}, type, type, {}, static_cast<uint8_t>(output), kNoSlot}, {id});
    }
  }

  Bytecode place_values() {
    Bytecode bytecode;
    bytecode.instructions.reserve(drafts_.size());
    std::vector<int> held_until;  // This has the last use of each slot's value.
    for (int now = 0; const Draft& draft : drafts_) {
      Instruction instruction = draft.instruction;
      for (int i = 0; i < instruction.operand_count(); ++i) {
        const int source = draft.operand[i] - kMaxPassInputs;
        instruction.operand[i] =
            source < 0          ? Place{Place::Kind::Input, static_cast<uint8_t>(draft.operand[i])}
            : source == now - 1 ? Place{Place::Kind::Latest, 0}
                                : Place{Place::Kind::Slot, bytecode.instructions[source].slot};
      }
      if (draft.last_use > now + 1) {
        auto slot = std::ranges::find_if(held_until, [&](int until) { return until < now; });
        if (slot == held_until.end()) slot = held_until.emplace(slot);
        *slot = draft.last_use;
        instruction.slot = static_cast<uint8_t>(slot - held_until.begin());
      }
      bytecode.widest_size =
          std::max({bytecode.widest_size, size_of(instruction.type), size_of(instruction.result)});
      bytecode.instructions.push_back(instruction);
      ++now;
    }
    bytecode.slot_count = static_cast<int>(held_until.size());
    DYAD_ASSERT(bytecode.slot_count <= kMaxSlots);
    return bytecode;
  }

  TaskView task_;
  std::array<Value, kMaxPassInputs + kMaxPassSteps> values_{};  // These are in the task's own numbering.
  std::vector<Draft> drafts_;
  std::vector<Conversion> conversions_;
};

}  // namespace

Bytecode write_bytecode(TaskView task) { return BytecodeWriter(task).write(); }

}  // namespace dyad::detail
