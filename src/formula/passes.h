// Cuts a typed formula into passes over memory, each of which fits one FusedTask. Most formulas are one pass.
#pragma once

#include "formula/typer.h"

namespace dyad::detail {

// Each list but the last has values of the typed formula.
struct PassOutline {
  std::vector<int> reads;  // These are inputs, constants, and steps of earlier passes.
  std::vector<int> steps;
  std::vector<int> keeps;    // Later passes read these steps, so they go to temporary arrays.
  std::vector<int> outputs;  // The pass writes these outputs of the formula.
};

// An output may be an input, so no pass writes an output while a later pass still has a step to compute.
std::vector<PassOutline> cut_into_passes(const TypedFormula& formula);

}  // namespace dyad::detail
