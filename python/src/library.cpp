#include "library.h"

#include <unordered_map>

#include "numpy_arrays.h"
#include "tensors.h"

namespace dyad::python {
namespace {

struct KnownClass {
  const Library* library;
  nb::weakref watcher;  // It removes this entry before another class can get the address.
};

// These and the package are never freed, since Python has gone by the time that C++ would do so.
auto& libraries = *new std::unordered_map<PyObject*, Library>;
auto& classes = *new std::unordered_map<PyObject*, KnownClass>;
// Most calls have operands of one class, and this spares them the table.
std::pair<PyObject*, const Library*> latest;

const Library& mirror(nb::handle library) {
  const Library fields{static_cast<Library::Role>(nb::cast<int>(library.attr("role"))),
                       nb::cast<bool>(library.attr("tries_buffer")),
                       library.attr("describe"),
                       library.attr("empty"),
                       library.attr("adopt"),
                       library.attr("current_stream"),
                       library.attr("note_writes"),
                       library.attr("term"),
                       library.attr("is_array"),
                       library.attr("plan"),
                       library.attr("mode"),
                       library.attr("is_usual_mode"),
                       nb::cast<bool>(library.attr("mode_spares_wide_floats")),
                       nb::cast<bool>(library.attr("is_ndarray")),
                       nb::cast<bool>(library.attr("is_tensor")),
                       nb::cast<bool>(library.attr("has_scalars")),
                       nb::cast<bool>(library.attr("is_scalar")),
                       nb::cast<bool>(library.attr("takes_scalars")),
                       libraries.size()};
  const auto [entry, is_new] = libraries.emplace(library.ptr(), fields);
  if (is_new) library.inc_ref();
  return entry->second;
}

KnownClass look_up(nb::handle type) {
  const auto forget = [address = type.ptr()](nb::handle /*watcher*/) {
    latest = {};
    classes.erase(address);
  };
  return {&mirror(invoke(package().library_of, type)), nb::weakref(type, nb::cpp_function(forget))};
}

}  // namespace

nb::object Library::allocate(nb::handle like, const AnyArray& elements_of_like, DType type, Extents shape,
                             Order order) const {
  if (nb::object array = is_ndarray ? new_numpy_array(type, shape, order) : nb::object()) return array;
  if (nb::object array = is_tensor ? new_tensor(like, elements_of_like, type, shape, order) : nb::object())
    return array;
  return invoke(empty, like, static_cast<int>(type), to_tuple(shape), order == Order::Fortran);
}

bool Library::is_in_usual_mode() const {
  if (mode.is_none()) return true;
  nb::object now = invoke(mode);
  if (!now.is(known_mode.first)) known_mode = {std::move(now), invoke(is_usual_mode).is(Py_True)};
  return known_mode.second;
}

Package& package() {
  static Package& instance = *new Package;
  return instance;
}

const Library& library_of(nb::handle object) {
  PyObject* const type = object.type().ptr();
  if (latest.first != type) {
    auto found = classes.find(type);
    if (found == classes.end()) found = classes.emplace(type, look_up(type)).first;
    latest = {type, found->second.library};
  }
  return *latest.second;
}

DType read_type(nb::handle dtype) {
  return dtype.is_none() ? DType::None
                         : static_cast<DType>(nb::cast<int>(invoke(package().type_code, dtype)));
}

std::optional<cudaStream_t> read_stream(nb::handle stream) {
  if (stream.is_none()) return std::nullopt;
  return stream_at(nb::cast<uintptr_t>(invoke(package().stream_handle, stream)));
}

cudaStream_t stream_at(uintptr_t address) {
  return address <= 1 ? nullptr
                      : reinterpret_cast<cudaStream_t>(address);  // NOLINT(performance-no-int-to-ptr)
}

nb::tuple to_tuple(Extents values) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(values)));
  if (!tuple.is_valid()) throw nb::python_error();
  for (Py_ssize_t i = 0; i < std::ssize(values); ++i)
    PyTuple_SetItem(tuple.ptr(), i, nb::int_(values[i]).release().ptr());
  return tuple;
}

PyObject* exception_for(const Error& error) {
  if (error.status() == DYAD_OUT_OF_MEMORY) return PyExc_MemoryError;
  if (error.status() != DYAD_BAD_ARGUMENT) return PyExc_RuntimeError;
  return error.cause() == Error::Cause::Type ? PyExc_TypeError : PyExc_ValueError;
}

}  // namespace dyad::python
