// What the extension knows of the package's Python code, and through it of the array libraries.
#pragma once

#include <dyad/any_array.h>

#include <optional>

#include "interpreter.h"

namespace dyad::python {

// The package hands these over when it is imported; _core.pyi describes them.
struct Package {
  nb::object library_of, type_code, stream_handle, asarray, wrap;
  nb::object call_on_arrays, lend, replace_terms, plan, function_of_ufunc, dyad_term;
};

Package& package();

// How to treat one library's objects. It mirrors the class of this name in _libraries.py.
struct Library {
  // This has the order of the enum in _libraries.py.
  enum class Role { Foreign, Array, Term, Number };

  Role role;
  bool tries_buffer;
  // All but the first may be None.
  nb::object describe, empty, adopt, current_stream, note_writes;
  nb::object term, is_array, plan, mode, is_usual_mode;
  bool mode_spares_wide_floats, is_ndarray, is_tensor, has_scalars, is_scalar, takes_scalars;
  uint64_t index;  // This counts the libraries.
  // This is the latest mode, and whether it is the usual one.
  mutable std::pair<nb::object, bool> known_mode{};

  // `like` is an array of this library on the right device.
  [[nodiscard]] nb::object allocate(nb::handle like, const AnyArray& elements_of_like, DType type,
                                    Extents shape, Order order) const;
  [[nodiscard]] bool is_in_usual_mode() const;
};

// There are only a few libraries, and they are never freed. The object's class is not kept alive.
const Library& library_of(nb::handle object);

// Such an object leads to no array.
inline bool is_atom(nb::handle object) {
  PyObject* const o = object.ptr();
  return PyFloat_Check(o) || PyLong_Check(o) || o == Py_None || PyUnicode_Check(o);
}

// Reads a `dtype` argument. None gives DType::None.
DType read_type(nb::handle dtype);
// Reads a `stream` argument.
std::optional<cudaStream_t> read_stream(nb::handle stream);

// Python's libraries call the legacy stream both 0 and 1. Here it is always null, so streams can be compared.
cudaStream_t stream_at(uintptr_t address);

nb::tuple to_tuple(Extents values);

// Gives the class of the Python exception that stands for an error of the engine.
PyObject* exception_for(const Error& error);

}  // namespace dyad::python
