#include "numpy_arrays.h"

#include <algorithm>

#include "elements.h"

namespace dyad::python {
namespace {

// This is the start of PyArrayObject. Including NumPy's header would make NumPy a need of the build.
struct NumPyArray {
  PyObject ob_base;
  char* data;
  int rank;
  int64_t *shape, *byte_strides;
  PyObject *base, *dtype;
  int flags;
};

constexpr int kIsWritable = 0x400;
constexpr int kWarnsOnWrite = 1 << 31;  // numpy.broadcast_arrays gives such views.
constexpr int kIsFortran = 0x2;

struct NumPyApi {
  PyObject* array_class;
  PyObject* (*new_from_descr)(PyObject* cls, PyObject* dtype, int rank, const int64_t* shape,
                              const int64_t* strides, void* data, int flags, PyObject* parent);
  std::array<PyObject*, kDTypeCount> dtypes;
} numpy;

bool describes(const AnyArray& array, const Elements& elements) {
  if (array.data() != elements.data || array.type() != elements.type ||
      array.shape().size() != elements.shape.size())
    return false;
  for (size_t axis = 0; axis < elements.shape.size(); ++axis) {
    if (array.shape()[axis] != elements.shape[axis] ||
        array.strides()[axis] * size_of(elements.type) != elements.byte_strides[axis])
      return false;
  }
  return true;
}

}  // namespace

bool read_numpy_array(nb::handle array, nb::handle name, std::optional<View>& view) {
  const auto& fields = *reinterpret_cast<const NumPyArray*>(array.ptr());
  auto* const found = std::ranges::find(numpy.dtypes, fields.dtype);
  if (found == numpy.dtypes.end() || fields.rank > DYAD_MAX_RANK) return false;
  const Elements elements{fields.data, static_cast<DType>(found - numpy.dtypes.begin()),
                          Extents(fields.shape, fields.rank), fields.byte_strides};
  // A loop passes the same arrays again and again, and copying a layout is quicker than checking it.
  static auto& recent = *new std::array<std::optional<AnyArray>, 64>;
  std::optional<AnyArray>& known =
      recent[reinterpret_cast<uintptr_t>(fields.data) * 0x9e3779b97f4a7c15 >> 58];
  if (known && describes(*known, elements)) {
    view.emplace([&] { return *known; });
  } else {
    read_elements(elements, name, view);
    if (!view->is_copy) known = view->array;
  }
  view->is_read_only = (fields.flags & (kIsWritable | kWarnsOnWrite)) != kIsWritable;
  return true;
}

nb::object new_numpy_array(DType type, Extents shape, Order order, const int64_t* byte_strides) {
  PyObject* const dtype = numpy.dtypes[static_cast<size_t>(type)];
  if (dtype == Py_None) return {};
  nb::object array = nb::steal(
      numpy.new_from_descr(numpy.array_class, Py_NewRef(dtype), static_cast<int>(shape.size()), shape.data(),
                           byte_strides, nullptr, order == Order::Fortran ? kIsFortran : 0, nullptr));
  if (!array.is_valid()) throw nb::python_error();
  return array;
}

nb::object numpy_scalar_in(nb::handle array) {
  nb::object scalar = nb::steal(PyObject_GetItem(array.ptr(), nb::tuple().ptr()));
  if (!scalar.is_valid()) throw nb::python_error();
  return scalar;
}

void connect_numpy(nb::handle api, const nb::tuple& types) {
  auto* const* const table = static_cast<void**>(PyCapsule_GetPointer(api.ptr(), nullptr));
  if (table == nullptr) throw nb::python_error();
  constexpr int kArrayType = 2, kNewFromDescr = 94;  // NOLINT(readability-isolate-declaration)
  numpy.array_class = static_cast<PyObject*>(table[kArrayType]);
  numpy.new_from_descr = reinterpret_cast<decltype(numpy.new_from_descr)>(table[kNewFromDescr]);
  for (size_t code = 0; code < numpy.dtypes.size(); ++code)
    numpy.dtypes[code] = nb::object(types[code]).release().ptr();
}

}  // namespace dyad::python
