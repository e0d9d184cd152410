// The Python dictionary that describes a .npy file's array.
#pragma once

#include <string_view>

#include "cli/host_array.h"

namespace dyad::cli {

struct NpyHeader {
  DType type;
  Shape shape;
  char order;       // 'c' or 'f'
  bool is_swapped;  // its byte order is not this machine's
};

// Throws std::runtime_error with the cause.
NpyHeader parse_npy_header(std::string_view text);

std::string format_npy_header(const HostArray& array);

}  // namespace dyad::cli
