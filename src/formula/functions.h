// What each Function computes: an op of the catalogue, a short formula over such ops, or a reduction.
#pragma once

#include <dyad/function.h>
#include <loops/plan/fault.h>

#include <algorithm>

namespace dyad::detail {

class Typer;
struct TypedTerm;

// Adds the steps of a function that has no kernel of its own.
using ShortFormula = TypedTerm (*)(Typer& typer, std::span<const TypedTerm> operands,
                                   std::span<const double> extras);

struct FunctionDefinition {
  const char* name;
  int arity, extra_count;
  bool is_numpys;
  // It has a short formula, or else it is this op, which may take the two operands in reverse.
  ShortFormula formula = nullptr;
  OpId op{};
  bool is_reversed = false;
  bool is_reduction = false;  // A reduction has no short formula and no op; see reductions.h.
};

// Each of these throws dyad::Error. A surplus extra may have been meant as an operand, so it is refused too.
const FunctionDefinition& definition_of(Function function);
void require_counts(const FunctionDefinition& function, size_t operand_count, size_t extra_count);

// Gives the op that the function is, with its operands in the same order, or else kCustomOpId.
OpId op_in_same_order(Function function) noexcept;

// The engine's errors speak of x, y and z. This gives their places among the caller's inputs and output.
constexpr int operand_of_caller(const FunctionDefinition& function, int operand) {
  if (operand == kZ) return function.arity;
  return function.is_reversed ? 1 - operand : std::min(operand, function.arity - 1);
}

}  // namespace dyad::detail
