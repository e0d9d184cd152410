// Gives a step its library's results for zeros and infinities, where Dyad's function has others.
#pragma once

#include "recording.h"

namespace dyad::python {

// Gives the step itself, steps that stand for it, or null if the library must do it.
ValuePtr with_special_values_of(const Library& library, const ValuePtr& step, Recording& recording);

}  // namespace dyad::python
