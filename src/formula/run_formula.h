// Runs prepared formulas on given memory. Each function throws dyad::Error, and checks every pointer before
// it writes to an output.
#pragma once

#include "formula/prepared_formula.h"

namespace dyad::detail {

struct FormulaCall {
  const PreparedFormula& formula;
  // There is a pointer for each input and each output. Those of numbers are not read.
  const void* const* operands;
  const Constant* constants = formula.numbers().constants().data();
  bool trusts_devices = false;  // as in CallOptions
};

// With a stream, the work is queued on the current GPU. Otherwise it runs on the CPU.
void run_formula(const FormulaCall& call, std::optional<cudaStream_t> stream);
// Gives the results of running each call in order.
void run_formulas(std::span<const FormulaCall> calls, std::optional<cudaStream_t> stream);

}  // namespace dyad::detail
