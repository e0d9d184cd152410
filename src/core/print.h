// Shapes and arrays as text.
#pragma once

#include <ops/attributes.h>

#include <cstdint>
#include <span>
#include <string>

namespace dyad::detail {

// As Python writes a tuple.
DYAD_EXPORT std::string format_shape(std::span<const int64_t> extents);

// A host array in nested brackets; only its corners if it has over 1000 elements.
DYAD_EXPORT std::string format_array(const void* data, const int64_t* shape_info);

}  // namespace dyad::detail
