// Reads shape infos, for a program that must know which memory a call will touch.
#pragma once

#include <dyad/error.h>
#include <ops/dtype.h>

#include <span>
#include <string>

namespace dyad::inline DYAD_ABI {

// A list of extents, strides or indices, counted in elements.
using Extents = std::span<const int64_t>;

// What a valid shape info says. It points into the shape info.
struct Layout {
  DType type;
  Extents shape, strides;
  int64_t size;       // This counts the elements.
  int64_t low, high;  // The bytes lie in [low, high), counted from element (0, ..., 0).
};

// Throws an Error that calls the array by this name.
DYAD_EXPORT Layout read_layout(const int64_t* shape_info, const char* name);

// Writes a shape as Python writes a tuple.
DYAD_EXPORT std::string shape_text(Extents shape);

}  // namespace dyad::inline DYAD_ABI
