// Checks of prepared formulas that either device must pass. One dyad_exec for each step judges them.
#pragma once

#include "support/programs.h"

namespace dyad::test {

// These have every kind of step, and up to eight outputs, some of which are inputs.
void check_random_formulas(const Backend& backend, int trials);
void check_formula_batches(const Backend& backend);
void check_formula_refusals(const Backend& backend);

}  // namespace dyad::test
