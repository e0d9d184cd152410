#pragma once

#include <ops/attributes.h>

#include <initializer_list>
#include <vector>

namespace dyad::inline DYAD_ABI {

// An op's extra parameters, as in Extra{0.5}.
struct Extra {
  Extra() = default;
  Extra(std::initializer_list<double> list) : values(list) {}

  std::vector<double> values;
};

}  // namespace dyad::inline DYAD_ABI
