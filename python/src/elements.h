#pragma once

#include "view.h"

namespace dyad::python {

// An array as Python's libraries may lay it out, which is more freely than the engine does.
struct Elements {
  const void* data;
  DType type;
  Extents shape;
  const int64_t* byte_strides;  // This is null for a contiguous array.
  Device device = Device::cpu();
  bool is_big_endian = false;
};

// Views the elements, or copies them if they are on the host and are big-endian or misaligned.
void read_elements(const Elements& elements, nb::handle name, std::optional<View>& view);

}  // namespace dyad::python
