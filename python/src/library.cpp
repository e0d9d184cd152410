#include "library.h"

#include <unordered_map>

namespace dyad::python {

// This and the libraries are never freed, since Python has gone by the time that C++ would do so.
Package& package() {
  static Package& instance = *new Package;
  return instance;
}

const Library& library_of(nb::handle object) {
  static auto& known = *new std::unordered_map<PyObject*, Library>;
  // Most calls have operands of one type, and this spares them the table.
  static const std::pair<PyObject* const, Library>* latest = nullptr;
  const nb::handle type = object.type();
  if (latest != nullptr && latest->first == type.ptr()) return latest->second;
  auto found = known.find(type.ptr());
  if (found == known.end()) {
    const nb::object library = package().library_of(type);
    Library entry{static_cast<Library::Role>(nb::cast<int>(library.attr("role").attr("value"))),
                  nb::cast<bool>(library.attr("tries_buffer")),
                  library.attr("describe"),
                  library.attr("empty"),
                  library.attr("adopt"),
                  library.attr("current_stream"),
                  library.attr("note_write")};
    // The reference keeps another type from getting this one's address.
    found = known.emplace(type.inc_ref().ptr(), std::move(entry)).first;
  }
  latest = &*found;
  return found->second;
}

DType read_type(nb::handle dtype) {
  return dtype.is_none() ? DType::None : static_cast<DType>(nb::cast<int>(package().type_code(dtype)));
}

std::optional<cudaStream_t> read_stream(nb::handle stream) {
  if (stream.is_none()) return std::nullopt;
  return stream_at(nb::cast<uintptr_t>(package().stream_handle(stream)));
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

}  // namespace dyad::python
