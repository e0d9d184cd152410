// Turns a task's steps into instructions.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/fused_task.h"
#include "fusion/instruction.h"

namespace dyad::detail {

// This has the bits of each input that is one element and that the host has read.
using InputValues = std::array<std::optional<uint64_t>, kMaxInputs>;

struct Bytecode {
  std::vector<Instruction> instructions;
  std::vector<Operation> operations;
  int slot_count;
};

// `known` has the inputs whose values the instructions may rely on.
Bytecode write_bytecode(TaskView task, const InputValues& known);

}  // namespace dyad::detail
