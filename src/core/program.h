// A fused call, checked and reduced to the inputs and steps that its result needs.
#pragma once

#include <dyad/detail/plan.h>
#include <dyad/dyad.h>

#include <cstring>
#include <span>
#include <vector>

namespace dyad::detail {

struct FusedRequest {
  const dyad_input* inputs;
  int input_count;
  const dyad_step* steps;
  int step_count;
  void* z;
  const int64_t* z_shape_info;
};

using FusedPlan = PlanOf<kMaxInputs + 1>;

// Values are numbered as in dyad_step: the inputs, then the steps.
struct Program {
  struct Input {
    ArrayRef array;
    int given_as;  // the caller's number for it
  };

  struct Step {
    OpId kernel;
    int operand[2];  // in the kernel's order, as are the types
    Types types;
    DType compute;
    Params params;
    int last_use;  // the last step that reads this one
  };

  // Throws dyad::Error, naming the input or the step.
  explicit Program(const FusedRequest& request);

  [[nodiscard]] int input_count() const { return static_cast<int>(inputs.size()); }
  [[nodiscard]] int step_count() const { return static_cast<int>(steps.size()); }

  // Of any type that it stores or computes in.
  [[nodiscard]] int widest_size() const;

  // For a non-empty z. The walks are the inputs', then z's.
  void plan(FusedPlan& plan) const;

  std::vector<Input> inputs;
  std::vector<Step> steps;
  ArrayRef z;
};

inline uint64_t bits_at(const void* element, DType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, static_cast<size_t>(size_of(type)));
  return bits;
}

}  // namespace dyad::detail
