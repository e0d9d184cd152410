// Checks of reductions that either device must pass, through prepared formulas.
#pragma once

#include "support/programs.h"

namespace dyad::test {

// Each of the eleven, on any type, axes and layout, must have the bits of a plain tree that is written here.
// `most_elements` bounds an array's size. It gives a digest of all the results.
uint64_t check_random_reductions(const Backend& backend, int trials, int64_t most_elements);

// Formulas with reductions must have the bits of their steps one by one, also where an output is an input.
void check_random_reducing_formulas(const Backend& backend, int trials, int64_t most_elements);

}  // namespace dyad::test
