// A task's steps as the instructions that both devices start from. Each conversion is an instruction of its
// own, so an op meets only its compute type, and each value has a place.
#pragma once

#include <vector>

#include "engine/fused_task.h"

namespace dyad::detail {

// Where an instruction finds a value.
struct Place {
  enum class Kind : uint8_t {
    Latest,  // It is the result of the instruction before, which a device may hold in registers.
    Input,
    Slot,
  };

  Kind kind;
  uint8_t index;

  bool operator==(const Place&) const = default;
};

enum class Action : uint8_t {
  Apply,    // op(x, y)
  Convert,  // x as the result's type. It only copies if the two types share their bits.
  Select,   // x where the third operand, a bool, is set, and otherwise y
  Write,    // It stores x in an output, and has no result.
};

inline constexpr uint8_t kNoSlot = 255;
// A slot holds a result that a later instruction than the next one reads, or a conversion that is used again.
inline constexpr int kMaxSlots = 92;

struct Instruction {
  Action action;
  OpId op;
  DType type, result;  // x and y have the first.
  Place operand[kMaxArity];
  uint8_t index;  // This is the step that has the op's params, or the output to write.
  uint8_t slot;   // The result is kept here. It is never the slot of an operand.

  [[nodiscard]] int operand_count() const {
    return action == Action::Select ? 3 : action == Action::Apply ? op_of(op).arity : 1;
  }
};

// Every Write comes after the last read of an input, since an output may be that input.
struct Bytecode {
  std::vector<Instruction> instructions;
  int slot_count = 0;
  int widest_size = 1;  // This is the size of the widest type that an instruction takes or gives.
};

Bytecode write_bytecode(TaskView task);

}  // namespace dyad::detail
