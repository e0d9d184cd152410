// Reads each way of describing memory into `view`. The name is the operand's, for errors.
#pragma once

#include "view.h"

namespace dyad::python {

void read_buffer(const Py_buffer& buffer, nb::handle name, std::optional<View>& view);
// The capsule is not consumed, so it goes on owning the tensor.
void read_dlpack(nb::handle capsule, nb::handle name, std::optional<View>& view);
// Tells the consumer of a new capsule that its tensor is a copy, if its version of DLPack can say so.
void mark_copied(nb::handle capsule);
// This takes the tuple that _protocols.py calls Memory.
void read_memory(nb::handle memory, nb::handle name, std::optional<View>& view);

}  // namespace dyad::python
