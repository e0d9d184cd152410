// Prepares the task of a fused call. Each function throws a dyad::Error that names the input or the step.
#pragma once

#include <array>
#include <memory>

#include "engine/task.h"

namespace dyad::detail {

inline constexpr int kMaxInputs = DYAD_MAX_INPUTS;
inline constexpr int kMaxSteps = DYAD_MAX_STEPS;

struct FusedRequest {
  const dyad_input* inputs;
  int input_count;
  const dyad_step* steps;
  int step_count;
  void* z;
  const int64_t* z_shape_info;
};

// It has only the steps that z needs, and the last of them writes z.
struct FusedTask : TaskOf<kMaxInputs + 1, kMaxSteps> {};

std::string operand_name(const FusedTask& task, int operand);
[[noreturn]] inline void refuse(const FusedTask& /*task*/, const std::string& reason) { refuse(reason); }

// The result is on the heap, since it would take much of a small thread's stack.
std::unique_ptr<Prepared<FusedTask>> prepare(const FusedRequest& request);

// The request has been prepared.
std::array<const void*, FusedTask::kMaxOperands> pointers_of(const FusedRequest& request);

}  // namespace dyad::detail
