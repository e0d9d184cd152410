// Reads each way of describing memory into `view`. The name is the operand's, for errors.
#pragma once

#include <dlpack/dlpack.h>

#include "view.h"

namespace dyad::python {

// Gives null unless the object is a capsule of this name.
template <class Contents>
Contents* contents_of(nb::handle capsule, const char* name) {
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return nullptr;
  return static_cast<Contents*>(PyCapsule_GetPointer(capsule.ptr(), name));
}

void read_dlpack(DLTensor tensor, nb::handle name, std::optional<View>& view);
void read_buffer(const Py_buffer& buffer, nb::handle name, std::optional<View>& view);
// The capsule is not consumed, so it goes on owning the tensor.
void read_dlpack(nb::handle capsule, nb::handle name, std::optional<View>& view);
// Tells the consumer of a new capsule that its tensor is a copy, if its version of DLPack can say so.
void mark_copied(nb::handle capsule);
// This takes the tuple that _protocols.py calls Memory.
void read_memory(nb::handle memory, nb::handle name, std::optional<View>& view);

}  // namespace dyad::python
