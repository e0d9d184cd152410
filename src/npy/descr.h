// The string, such as '<f4', that gives a .npy file's element type and byte order.
#pragma once

#include <ops/dtype.h>

#include <string>
#include <string_view>

namespace dyad::detail::npy {

struct StoredType {
  DType type;
  bool is_swapped;  // Its byte order is not this machine's.
};

// Takes each of NumPy's spellings of Dyad's types. It throws BadContent for any other type.
StoredType parse_descr(std::string_view descr);

// Returns the spelling that NumPy writes, in this machine's byte order.
std::string format_descr(DType type);

}  // namespace dyad::detail::npy
