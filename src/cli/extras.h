// The values of --extra.
#pragma once

#include <string>
#include <vector>

#include "number.h"

namespace dyad::cli {

std::vector<Number> parse_extras(const std::vector<std::string>& texts);

// The library takes extras as doubles, which round an integer past 2^53. That throws if the op computes
// exactly in integers, and gets a hint if it computes in floats. A fraction that integer arithmetic drops
// gets a hint too. `exact_type` is the integer type that the extras are converted to, or None.
std::vector<double> extras_as_doubles(const std::vector<Number>& extras, DType exact_type);

}  // namespace dyad::cli
