// Orders the bytecode of a pass with reductions. A reduction's result exists only once all of its group has
// been visited, so each use of one on the elements begins another phase.
#pragma once

#include "fusion/bytecode.h"

namespace dyad::detail {

// Each list has values of the bytecode, and is done before the next.
struct Phase {
  std::vector<int> per_group, per_element, reductions;
};

// The last phase has only steps for each group, among them their writes. The elements are written in the
// phase before that, since an output may be an input. No phase lists a position, which needs no computing.
std::vector<Phase> split_into_phases(const Bytecode& bytecode);

}  // namespace dyad::detail
