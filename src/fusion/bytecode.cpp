#include "fusion/bytecode.h"

#include <algorithm>

#include "fusion/slots.h"

namespace dyad::detail {
namespace {

// The code for the step with a as its x, and with a as its y. A power takes no b.
struct Opcodes {
  Opcode forward, reverse;
};

std::optional<Opcodes> power_codes(const Step& step, std::optional<uint64_t> exponent_bits) {
  if (!exponent_bits) return {};
  double exponent = 0;
  visit(step.types.y, [&](auto type) {
    const uint64_t bits = converted_bits<decltype(type)::kValue>(&*exponent_bits, step.compute);
    exponent = step.compute == DType::Float64 ? ieee::bit_cast<double>(bits)
                                              : ieee::bit_cast<float>(static_cast<uint32_t>(bits));
  });
  const CheapPower power = cheap_power_for(exponent);
  if (power == CheapPower::Square) return Opcodes{Opcode::Square, {}};
  // The coarse form has formulas of its own, and a step must give the bits of its op alone.
  if (wants_coarse(step.compute, step.types.z)) return {};
  if (power == CheapPower::Cube) return Opcodes{Opcode::Cube, {}};
  if (power == CheapPower::Root) return Opcodes{Opcode::Root, {}};
  return {};
}

// Returns nothing for a step that has no opcode of its own, and so is generic.
std::optional<Opcodes> common_codes(const Step& step, std::optional<uint64_t> y_bits) {
  const auto [x, y, z] = step.types;
  const bool is_float_step = is_float(step.compute);
  const bool converts_cheaply =
      is_float_step
          ? is_float(z) && (step.compute == DType::Float32 || !is_short_float(z))
          : share_bits(x, step.compute) && share_bits(y, step.compute) && share_bits(z, step.compute);
  if (!converts_cheaply) return {};
  switch (step.kernel) {
    case OpId::CopyPws: return Opcodes{Opcode::Take, Opcode::Take};
    case OpId::Multiply: return Opcodes{Opcode::Multiply, Opcode::Multiply};
    case OpId::Add: return Opcodes{Opcode::Add, Opcode::Add};
    case OpId::Subtract: return Opcodes{Opcode::Subtract, Opcode::ReverseSubtract};
    default: break;
  }
  if (!is_float_step) return {};
  switch (step.kernel) {
    case OpId::Divide: return Opcodes{Opcode::Divide, Opcode::ReverseDivide};
    case OpId::MaxPairwise: return Opcodes{Opcode::Max, Opcode::Max};
    case OpId::MinPairwise: return Opcodes{Opcode::Min, Opcode::Min};
    case OpId::Axpy: return Opcodes{Opcode::Axpy, Opcode::ReverseAxpy};
    case OpId::Pow: return power_codes(step, y_bits);
    default: return {};
  }
}

// Leaves each step's result in a, and in a slot too if a step after the next reads it.
class BytecodeWriter {
 public:
  BytecodeWriter(TaskView task, const InputValues& known) : task_(task) {
    for (const ShapeRef& input : task.inputs) held_as_.push_back(input.type);
    for (const Step& step : task.steps)
      codes_.push_back(
          common_codes(step, step.input[kY] < task.input_count() ? known[step.input[kY]] : std::nullopt));
    first_slot_ = std::ranges::all_of(codes_, [](const auto& codes) { return codes.has_value(); }) ? 0 : 2;
  }

  Bytecode write() && {
    for (int index = 0; index < task_.step_count(); ++index) {
      const Step& step = task_.steps[index];
      const Types types{held_as_[step.input[kX]], held_as_[step.input[kY]], step.types.z};
      bytecode_.operations.push_back({step.params, types, step.kernel, step.compute});
      held_as_.push_back(codes_[index] ? add_common(step, *codes_[index]) : add_generic(step));
      in_a_ = task_.input_count() + index;
      if (step.last_use > index + 1)
        keep(slot_[index] = first_slot_ + slots_.claim(index + 1, step.last_use));
    }
    add(Opcode::Finish, Origin::A, 0, DType::None, DType::None);
    bytecode_.slot_count = first_slot_ + slots_.count();
    return std::move(bytecode_);
  }

 private:
  void add(Opcode code, Origin origin, int index, DType from, DType type) {
    if (share_bits(from, type)) from = type;
    if (code == Opcode::Take && origin == Origin::A && from == type) return;
    bytecode_.instructions.push_back({code, origin, static_cast<uint8_t>(index), from, type,
                                      static_cast<uint8_t>(bytecode_.operations.size() - 1)});
  }

  // Adds an instruction whose b is this value, in this type.
  void add(Opcode code, int value, DType type) {
    const int step = value - task_.input_count();
    if (value == in_a_) return add(code, Origin::A, 0, held_as_[value], type);
    add(code, step < 0 ? Origin::Input : Origin::Slot, step < 0 ? value : slot_[step], held_as_[value], type);
  }

  void keep(int slot) { add(Opcode::Keep, Origin::A, slot, DType::None, DType::None); }

  // Returns the type in which a holds the result. A short float stays a float32 until it goes to z.
  DType add_common(const Step& step, Opcodes codes) {
    const int x = step.input[kX];
    const int y = step.input[kY];
    const bool is_unary = step.kernel == OpId::Pow || x == y;
    const bool is_reversed = y == in_a_ && !is_unary;
    add(Opcode::Take, is_reversed ? y : x, step.compute);
    if (is_unary) {
      add(codes.forward, Origin::A, 0, step.compute, step.compute);
    } else {
      add(is_reversed ? codes.reverse : codes.forward, is_reversed ? x : y, step.compute);
    }
    const DType z = step.types.z;
    if (!is_short_float(z) || &step == &task_.steps.back()) {
      add(Opcode::Take, Origin::A, 0, step.compute, z);
      return z;
    }
    add(z == DType::Float16 ? Opcode::RoundToFloat16 : Opcode::RoundToBFloat16, Origin::A, 0, step.compute,
        step.compute);
    return step.compute;
  }

  DType add_generic(const Step& step) {
    const int first = step.input[kY] == in_a_ ? kY : kX;
    for (const int operand : {first, 1 - first}) {
      add(Opcode::Take, step.input[operand], held_as_[step.input[operand]]);
      keep(operand);
    }
    add(Opcode::Generic, Origin::A, 0, DType::None, DType::None);
    add(Opcode::Take, Origin::Slot, kX, step.types.z, step.types.z);
    return step.types.z;
  }

  TaskView task_;
  std::vector<std::optional<Opcodes>> codes_;
  std::vector<DType> held_as_;  // by value
  int in_a_ = -1, first_slot_;
  int slot_[kMaxSteps] = {};
  Slots slots_;
  Bytecode bytecode_;
};

}  // namespace

Bytecode write_bytecode(TaskView task, const InputValues& known) {
  return BytecodeWriter(task, known).write();
}

}  // namespace dyad::detail
