// Cuts a typed formula into passes over memory, each of which fits one FusedTask. Most formulas are one pass.
#pragma once

#include "formula/typer.h"

namespace dyad::detail {

// The first three lists have values of the typed formula.
struct PassOutline {
  std::vector<int> reads;  // These are inputs, constants, and steps of earlier passes.
  std::vector<int> steps;
  std::vector<int> keeps;    // Later passes read these steps, so they go to temporary arrays.
  std::vector<int> outputs;  // The pass writes these outputs of the formula.

  // A pass without reductions has this shape, and so has each array that it writes.
  int shape = 0;
  // A pass with reductions has this domain. It sees each of its values with these extents, of the domain's
  // rank.
  int domain = -1;
  std::map<int, std::vector<int64_t>> extents_in_domain{};
};

// An output may be an input, so no pass reads an input once an earlier pass has written an output. A pass
// uses a reduction's result on the elements again only if a group has at most `most_held_bytes`.
std::vector<PassOutline> cut_into_passes(const TypedFormula& formula, int64_t most_held_bytes);

}  // namespace dyad::detail
