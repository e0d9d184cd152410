// Everything in a .npy file before the elements: a magic string, a version, a length and a dictionary.
#pragma once

#include <streambuf>
#include <string_view>
#include <vector>

#include "npy/descr.h"

namespace dyad::detail::npy {

inline constexpr std::string_view kMagic = "\x93NUMPY";

struct Header {
  StoredType stored;
  std::vector<int64_t> shape;
  bool is_fortran_order;
};

// Reads up to the first element, and no further. It throws BadContent.
Header read_header(std::streambuf& source);

// Returns a header of version 1, padded so that the elements start on a multiple of 64 bytes.
std::string format_header(DType type, const std::vector<int64_t>& shape, bool is_fortran_order);

}  // namespace dyad::detail::npy
