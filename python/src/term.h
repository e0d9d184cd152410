#pragma once

#include "value.h"

namespace dyad::python {

class Recording;

// What stands for an array in the body of a fused function. _terms.py has the rest of its class.
//
// A term whose value is a step is pending. If it also has a home, the step is a write that is yet to be made.
// Once its call has ended, or Dyad can no longer read its array, a term only passes everything on to `array`.
struct Term {
  PyObject ob_base;
  Recording* recording;
  Term *previous, *next;  // These link the terms of the recording.
  ValuePtr value;
  Ref<Stored> home;
  nb::object array;
  bool is_scalar;  // It stands for the one of NumPy's scalars that its array holds.

  // Gives null for any other object.
  static Term* from(nb::handle object);
  // The object is known to be a term.
  static Term& in(nb::handle object) { return *reinterpret_cast<Term*>(object.ptr()); }
  // Gives a new term of this class, which is in no recording.
  static nb::object make(nb::handle type);

  [[nodiscard]] nb::handle object() { return &ob_base; }
  [[nodiscard]] bool is_pending() const { return value && value->is_step(); }
  // Gives what the plain function would have in its place. The term has a home or an array.
  [[nodiscard]] nb::object plain() const;
  void set_value(ValuePtr next_value);
};

}  // namespace dyad::python
