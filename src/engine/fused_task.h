// The task of one pass of a formula.
#pragma once

#include <optional>

#include "engine/domain.h"
#include "engine/task.h"

namespace dyad::detail {

// A larger formula is cut into several passes.
inline constexpr int kMaxPassInputs = 32;
inline constexpr int kMaxPassOutputs = 8;
inline constexpr int kMaxPassSteps = 64;

enum class StepKind : uint8_t {
  Op,         // It applies its kernel to each element.
  Reduction,  // It combines the elements of each group with its kernel.
  // It gives the first position in each group where its first operand has its second, which is the group's
  // extreme. Its third operand is the largest integer of its type.
  Search,
};

// A reduction with this mode in its params has as its result the first element that differs from its first
// extra. So a back end may stop there.
inline constexpr uint8_t kMayStopEarly = 1;

struct FusedTask : TaskOf<kMaxPassInputs + kMaxPassOutputs, kMaxPassSteps> {
  uint64_t constants = 0;  // It has a bit for each input that is one of the formula's numbers, on the host.
  uint8_t result[kMaxPassOutputs];  // Each output takes this value.
  StepKind step_kind[kMaxPassSteps] = {};
  // A task with reductions has this. Its operands then have the domain's rank, and each output has an element
  // for each group or else for each element of the domain.
  std::optional<Domain> domain;

  [[nodiscard]] std::span<const ShapeRef> operands() const { return {operand, static_cast<size_t>(count())}; }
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
