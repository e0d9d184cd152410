// The task of one pass of a formula.
#pragma once

#include "engine/task.h"

namespace dyad::detail {

// A larger formula is cut into several passes.
inline constexpr int kMaxPassInputs = 32;
inline constexpr int kMaxPassOutputs = 8;
inline constexpr int kMaxPassSteps = 64;

struct FusedTask : TaskOf<kMaxPassInputs + kMaxPassOutputs, kMaxPassSteps> {
  uint8_t result[kMaxPassOutputs];  // Each output takes this value.
};

// The formula puts its own names in place of this one.
inline std::string operand_name(const FusedTask& /*task*/, int operand) {
  return mention(operand, "an operand");
}
[[noreturn]] inline void refuse(const FusedTask& /*task*/, const std::string& reason,
                                Error::Cause cause = {}) {
  refuse(reason, cause);
}

}  // namespace dyad::detail
