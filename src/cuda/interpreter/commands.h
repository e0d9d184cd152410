// Turns bytecode into the commands of the GPU's interpreter.
#pragma once

#include "cuda/interpreter/script.h"
#include "fusion/bytecode.h"

namespace dyad::detail::gpu {

struct Commands {
  std::vector<Command> list;
  std::vector<Params> params;
  int slot_count;
};

Commands write_commands(TaskView task, const Bytecode& bytecode);

}  // namespace dyad::detail::gpu
