// Turns instructions of a bytecode into a trace.
#pragma once

#include "fusion/bytecode.h"
#include "fusion/trace.h"

namespace dyad::detail {

// What to do with an op that has a rare path, or a loop.
enum class RarePaths : uint8_t { Guard, Call };

// Traces the instructions that make these values, in this order. It loads each other value that they read,
// and stores each value that another instruction reads.
Trace trace_values(const Bytecode& bytecode, std::span<const int> values,
                   RarePaths rare_paths = RarePaths::Guard);
Trace trace_all(const Bytecode& bytecode, RarePaths rare_paths);

}  // namespace dyad::detail
