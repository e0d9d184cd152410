// The part of dyad.Array that is in C++: its layout, its other views and its exports.
#include "view.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "operand.h"
#include "protocols.h"
#include "tensors.h"

namespace dyad::python {
namespace {

View with_array(const View& view, const AnyArray& array) {
  View other = view;
  other.array = array;
  return other;
}

int ordinal_of(const View& view) {
  const int ordinal = view.array.device().ordinal();
  return ordinal == Device::kCurrent ? Device::current_gpu() : ordinal;
}

// Gives a contiguous copy on the host, once the producer's work is done. None keeps the type.
View copy_to_host(const View& view, nb::handle dtype) {
  const AnyArray& array = view.array;
  const DType type = dtype.is_none() ? array.type() : read_type(dtype);
  const Device device =
      array.device().is_gpu() ? Device::gpu(view.current_stream(), array.device().ordinal()) : Device::cpu();
  const ReleasedGil released;
  return own_view(AnyArray::view(array.data(), array.type(), array.shape(), array.strides(), device)
                      .copy(type, Device::cpu()));
}

// These two pickle an array. The bytes are in C order.
nb::bytes to_bytes(const View& view) {
  const AnyArray copy = copy_to_host(view, nb::none()).array;
  return nb::bytes(copy.data(), copy.size() * size_of(copy.type()));
}

View from_bytes(const nb::bytes& bytes, nb::handle dtype, const std::vector<int64_t>& shape,
                std::optional<int> gpu) {
  const DType type = read_type(dtype);
  const AnyArray flat = AnyArray::view(bytes.data(), type, std::array{std::ssize(bytes) / size_of(type)});
  return own_view(flat.reshape(shape).copy(type, gpu ? Device::gpu(nullptr, *gpu) : Device::cpu()));
}

// This is what DLPack asks of a producer: the consumer's stream waits for the work that fills the array.
void hand_to_stream(const View& view, uintptr_t consumer) {
  auto* const own = view.current_stream();
  if (own != stream_at(consumer))
    static_cast<void>(Device::gpu(stream_at(consumer), view.array.device().ordinal()).wait_for(own));
}

nb::dlpack::dtype dlpack_type_of(DType type) {
  using Code = nb::dlpack::dtype_code;
  const Code code = type == DType::Bool       ? Code::Bool
                    : type == DType::BFloat16 ? Code::Bfloat
                    : is_float(type)          ? Code::Float
                    : is_signed_integer(type) ? Code::Int
                                              : Code::UInt;
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * size_of(type)), 1};
}

// Gives nanobind's object for these elements, which speaks DLPack and the buffer protocol, and holds `owner`.
nb::object make_exporter(const View& view, nb::handle owner) {
  const AnyArray& array = view.array;
  const std::vector<size_t> shape(array.shape().begin(), array.shape().end());
  const bool is_gpu = array.device().is_gpu();
  const auto as = [&]<class... Constraints>() -> nb::object {
    return nb::ndarray<nb::array_api, Constraints...>(
               array.data(), shape.size(), shape.data(), owner, array.strides().data(),
               dlpack_type_of(array.type()), is_gpu ? nb::device::cuda::value : nb::device::cpu::value,
               is_gpu ? ordinal_of(view) : 0)
        .cast(nb::rv_policy::reference);
  };
  return view.is_read_only ? as.operator()<nb::ro>() : as.operator()<>();
}

nb::tuple view_of(nb::handle object) {
  const nb::str name("the array");
  Operand operand;
  operand.read(object, name, std::nullopt, Operand::Wanted::Array);
  operand.require_view();
  const View& view = *operand.view();
  if (operand.role() == Library::Role::Array || !view.library->is_tensor)
    return nb::make_tuple(view, operand.origin(), operand.keeper());
  const auto [origin, keeper] = hold_tensor(object);
  return nb::make_tuple(view, origin, keeper);
}

}  // namespace

Span Span::of(const void* data, DType type, Extents shape, const int64_t* strides, int64_t unit) {
  const auto start = reinterpret_cast<uintptr_t>(data);
  Span span{start, start + size_of(type)};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0) return {};
    const int64_t reach = (shape[axis] - 1) * strides[axis] * unit;
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

cudaStream_t View::current_stream() const {
  if (library == nullptr || library->current_stream.is_none()) return stream;
  return stream_at(nb::cast<uintptr_t>(invoke(library->current_stream, array.device().ordinal())));
}

View own_view(const AnyArray& array) {
  return View([&] { return array; });
}

void bind_view(nb::module_& module) {
  module.def("from_bytes", from_bytes);
  module.def("mark_copied", mark_copied);
  module.def("view_of", view_of, nb::arg().none());
  module.def(
      "has_buffer", [](nb::handle object) { return PyObject_CheckBuffer(object.ptr()) != 0; },
      nb::arg().none());
  nb::class_<View>(module, "View")
      .def_prop_ro("type_code", [](const View& view) { return static_cast<int>(view.array.type()); })
      .def_prop_ro("item_size", [](const View& view) { return size_of(view.array.type()); })
      .def_prop_ro("shape", [](const View& view) { return to_tuple(view.array.shape()); })
      .def_prop_ro("strides", [](const View& view) { return to_tuple(view.array.strides()); })
      .def_prop_ro("address", [](const View& view) { return reinterpret_cast<uintptr_t>(view.array.data()); })
      .def_prop_ro("is_gpu", [](const View& view) { return view.array.device().is_gpu(); })
      .def_prop_ro("ordinal", ordinal_of)
      .def_ro("is_read_only", &View::is_read_only)
      .def("current_stream",
           [](const View& view) { return reinterpret_cast<uintptr_t>(view.current_stream()); })
      .def("slice", [](const View& view, int axis, int64_t start, int64_t stop,
                       int64_t step) { return with_array(view, view.array.slice(axis, start, stop, step)); })
      .def("select", [](const View& view, int axis,
                        int64_t index) { return with_array(view, view.array.select(axis, index)); })
      .def("transposed", [](const View& view) { return with_array(view, view.array.transposed()); })
      .def("reshape",
           [](const View& view, const std::vector<int64_t>& shape) {
             return with_array(view, view.array.reshape(shape));
           })
      .def("text", [](const View& view) { return view.array.to_string(); })
      .def("copy_to_host", copy_to_host)
      .def("to_bytes", to_bytes)
      .def("hand_to_stream", hand_to_stream)
      .def("exporter", make_exporter);
}

}  // namespace dyad::python
