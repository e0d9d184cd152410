#include "operand.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "numpy_arrays.h"
#include "protocols.h"
#include "tensors.h"

namespace dyad::python {

Number read_number(nb::handle number, nb::handle name) {
  if (PyFloat_Check(number.ptr())) return Number::of(PyFloat_AsDouble(number.ptr()));
  if (PyBool_Check(number.ptr())) return Number::of(number.is(Py_True));
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  if (overflow == 0) return Number::of(value);
  const double real = PyLong_AsDouble(number.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    fail(PyExc_ValueError, "{} is too large for any type", name);
  }
  if (std::abs(real) >= static_cast<double>(Number::kHuge)) return Number::huge(real);
  const Number::Int128 high = nb::cast<int64_t>(nb::int_(number) >> nb::int_(64));
  return Number::of_integer(high << 64 | PyLong_AsUnsignedLongLongMask(number.ptr()));
}

Operand::~Operand() {
  if (holds_buffer_) PyBuffer_Release(&buffer_);
}

void Operand::read(nb::handle object, nb::handle name, std::optional<cudaStream_t> stream, Wanted wanted) {
  object_ = object;
  name_ = name;
  wanted_ = wanted;
  const Library& library = library_of(object);
  role_ = library.role;
  switch (role_) {
    case Library::Role::Foreign: read_foreign(library, stream); break;
    case Library::Role::Number: number_ = read_number(object, name); break;
    case Library::Role::Term: break;
    case Library::Role::Array: read_array(); break;
  }
}

void Operand::read_output(nb::handle object, nb::handle name, std::optional<cudaStream_t> stream,
                          std::span<const Operand> inputs) {
  const auto same =
      std::ranges::find_if(inputs, [&](const Operand& input) { return input.object_.is(object); });
  if (same == inputs.end()) {
    read(object, name, stream, Wanted::Array);
  } else {
    object_ = object;
    name_ = name;
    role_ = same->role_;
    view_ = same->view_;
  }
  require_writable();
}

void Operand::read_new(nb::handle object, nb::handle name) {
  is_new_ = true;
  read(object, name, std::nullopt);
}

void Operand::require_writable() const {
  require_view();
  if (view_->is_read_only) fail(PyExc_ValueError, "{} is read-only", name_);
}

void Operand::require_view() const {
  if (view_ == nullptr) fail(PyExc_TypeError, "{} is {!r}, which is not an array", name_, object_);
  if (view_->is_copy) {
    fail(PyExc_ValueError,
         "{} is big-endian or misaligned, so it can only be an input; dyad.astype gives a plain copy", name_);
  }
}

void Operand::read_host_element() {
  if (view_ == nullptr || view_->array.device().is_gpu() || view_->array.size() != 1) return;
  View copy = *view_;
  std::memcpy(&element_, copy.array.data(), size_of(copy.array.type()));
  copy.array = AnyArray::view(&element_, copy.array.type(), copy.array.shape());
  view_ = &read_view_.emplace(copy);
}

void Operand::read_array() {
  static const nb::handle view_name = interned("_view");
  keeper_ = object_.attr(view_name);
  view_ = &nb::cast<const View&>(keeper_);
  if (view_->library != nullptr && view_->library->is_tensor) require_unmoved(keeper(), name_);
}

void Operand::read_foreign(const Library& library, std::optional<cudaStream_t> stream) try {
  if ((library.is_ndarray && read_numpy_array(object_, name_, read_view_)) ||
      (library.is_tensor && (is_new_ || is_plain_tensor(object_)) &&
       read_plain_tensor(object_, name_, read_view_))) {
    keeper_ = nb::borrow(object_);
  } else {
    read_by_protocol(library, stream);
  }
  read_view_->library = &library;
  view_ = &*read_view_;
} catch (const Error& error) {
  fail(exception_for(error), "{} cannot be used: {}", name_, error.what());
}

void Operand::read_by_protocol(const Library& library, std::optional<cudaStream_t> stream) {
  if (library.tries_buffer && PyObject_CheckBuffer(object_.ptr()) != 0) {
    enter_python([&] { holds_buffer_ = PyObject_GetBuffer(object_.ptr(), &buffer_, PyBUF_RECORDS_RO) == 0; });
    // A buffer cannot describe bfloat16 or a GPU's memory, but another protocol may.
    if (!holds_buffer_) PyErr_Clear();
  }
  if (holds_buffer_) {
    read_buffer(buffer_, name_, read_view_);
  } else {
    keeper_ = invoke(library.describe, object_, name_, reinterpret_cast<uintptr_t>(stream.value_or(nullptr)));
    if (keeper_.is_none()) {
      fail(PyExc_TypeError,
           "{} is of type {.__name__}, but must be {}an array with DLPack, the buffer protocol or "
           "__cuda_array_interface__",
           name_, object_.type(), wanted_ == Wanted::Array ? "" : "a bool, an int, a float, or ");
    }
    if (PyCapsule_CheckExact(keeper_.ptr())) {
      read_dlpack(keeper_, name_, read_view_);
      read_view_->stream = stream.value_or(nullptr);
      read_view_->needs_waiting = library.current_stream.is_none();
    } else {
      read_memory(keeper_, name_, read_view_);
    }
  }
}

nb::object Operand::origin() const {
  static const nb::handle origin_name = interned("_origin");
  return role_ == Library::Role::Array ? nb::object(object_.attr(origin_name)) : nb::borrow(object_);
}

nb::object Operand::allocate_like(DType type, Extents shape, Order order) const {
  return view_->library->allocate(origin(), view_->array, type, shape, order);
}

nb::object Operand::keeper() const {
  static const nb::handle keeper_name = interned("_keeper");
  if (role_ == Library::Role::Array) return object_.attr(keeper_name);
  return holds_buffer_ ? invoke(reinterpret_cast<PyObject*>(&PyMemoryView_Type), object_) : keeper_;
}

}  // namespace dyad::python
