#pragma once

#include "library.h"

namespace dyad::python {

void bind_functions(nb::module_& module);
void bind_terms(nb::module_& module);
void bind_fused(nb::module_& module);

// Makes a class for Python's code to derive from. Slots spare each operator the cost of nanobind's dispatch.
nb::object make_type(const char* name, size_t size, PyType_Slot* slots, nb::handle base = {});

// Sets Python's error from the exception that is being handled.
void raise_in_python() noexcept;

// Runs the body of a slot.
template <class Body>
PyObject* guarded(Body body) try {
  return body().release().ptr();
} catch (const std::exception&) {
  raise_in_python();
  return nullptr;
}

// Reads the extra parameters of an op.
std::vector<double> read_extras(nb::handle extras);
// Gives those of a reduction, from its arguments.
std::vector<double> read_reduction_extras(nb::handle axis, nb::handle keepdims, nb::handle ddof);

}  // namespace dyad::python
