#pragma once

#include "library.h"

namespace dyad::python {

void bind_functions(nb::module_& module);
void bind_formulas(nb::module_& module);

// Reads the extra parameters of an op.
std::vector<double> read_extras(nb::handle extras);

}  // namespace dyad::python
