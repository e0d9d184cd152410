#pragma once

#include "cli/host_array.h"

namespace dyad::cli {

// Nested brackets as in NumPy, with the shortest digits that read back exactly. A large array shows its
// corners only.
std::string format_array(const HostArray& array);

}  // namespace dyad::cli
