// Chooses the type of each step of a formula, and turns its numbers into inputs of the engine.
#pragma once

#include "array/graph.h"

namespace dyad::detail {

// A number, or else an input or a step of this type.
struct TypedValue {
  TypeOrNumber what;
  int index = 0;
  bool is_step = false;
  bool is_arithmetic = false;  // It is a step that does more than copy or choose.
};

// Each function throws dyad::Error.
class StepTyper {
 public:
  explicit StepTyper(std::span<const TypeOrNumber> arguments);

  // `type` is None for the one that the operands promote to. A step on numbers alone is then computed at
  // once, and is a number too, so that `1 - rate` widens no array.
  TypedValue add_step(const Op& op, std::array<const TypedValue*, kMaxArity> operands,
                      std::span<const double> extras, DType type);
  void add_output(TypedValue value, DType type);
  TypedSteps finish() &&;

 private:
  // Steps follow all the inputs, whose count is not known until the end. Until then they are numbered from
  // here.
  static constexpr int kFirstStep = 1 << 20;

  TypedValue add_where(std::array<const TypedValue*, kMaxArity> operands, DType type);
  TypedValue append(const Op& op, std::array<int, kMaxArity> operands, std::span<const double> extras,
                    DType type);
  int index_of(const TypedValue& value, const Constant& constant);

  TypedSteps typed_;
  size_t argument_count_;
  std::vector<int>
      free_inputs_;  // These are the places of the arguments that are numbers, until constants fill them.
};

}  // namespace dyad::detail
