// Turns a program's steps into instructions.
#pragma once

#include <array>
#include <optional>

#include "core/instruction.h"
#include "core/program.h"

namespace dyad::detail {

// For each of a program's inputs, its bits if it is one element that the host has read.
using InputValues = std::array<std::optional<uint64_t>, kMaxInputs>;

struct Listing {
  std::vector<Instruction> instructions;
  std::vector<Operation> operations;
  int slot_count;
};

// `known` has the inputs whose values the instructions may rely on.
Listing write_instructions(const Program& program, const InputValues& known);

}  // namespace dyad::detail
