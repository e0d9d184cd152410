#include "protocols.h"

#include <algorithm>
#include <bit>

#include "elements.h"

namespace dyad::python {
namespace {

using PerAxis = std::array<int64_t, DYAD_MAX_RANK>;

void check_rank(size_t rank, nb::handle name) {
  if (rank > DYAD_MAX_RANK)
    fail(PyExc_ValueError, "{} has {} axes, but the most is {}", name, rank, int{DYAD_MAX_RANK});
}

// Reads a format of Python's struct module. It gives None for any that is not one number.
DType type_of_format(std::string_view format, Py_ssize_t size) {
  if (format.size() == 2 && format.find_first_of("@=<>!") == 0) format.remove_prefix(1);
  if (format.size() != 1) return DType::None;
  const auto sized = [size](std::initializer_list<DType> types) {
    const auto* found = std::ranges::find(types, size, [](DType type) { return size_of(type); });
    return found == types.end() ? DType::None : *found;
  };
  using enum DType;
  switch (format[0]) {
    case '?': return sized({Bool});
    case 'e':
    case 'f':
    case 'd': return sized({Float32, Float64, Float16});
    case 'b':
    case 'h':
    case 'i':
    case 'l':
    case 'q':
    case 'n': return sized({Int8, Int16, Int32, Int64});
    case 'B':
    case 'H':
    case 'I':
    case 'L':
    case 'Q':
    case 'N': return sized({UInt8, UInt16, UInt32, UInt64});
    default: return None;
  }
}

Extents read_axes(nb::handle tuple, PerAxis& axes, nb::handle name) {
  const auto values = nb::cast<nb::tuple>(tuple);
  check_rank(values.size(), name);
  for (size_t axis = 0; axis < values.size(); ++axis) {
    if (!nb::try_cast(values[axis], axes[axis]))
      fail(PyExc_ValueError, "{} has the shape or strides {}, which are not 64-bit integers", name, tuple);
  }
  return {axes.data(), values.size()};
}

}  // namespace

void read_dlpack(DLTensor tensor, nb::handle name, std::optional<View>& view) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(tensor.data) + tensor.byte_offset;
  const uintptr_t misalignment = address & (std::bit_ceil(tensor.dtype.bits / 8U) - 1);
  // The engine reads the layout only from an aligned address.
  tensor.byte_offset -= misalignment;
  const AnyArray& aligned = view.emplace([&] { return AnyArray::from_dlpack(tensor); }).array;
  if (misalignment == 0) return;
  PerAxis byte_strides;
  std::ranges::transform(aligned.strides(), byte_strides.begin(),
                         [&](int64_t stride) { return stride * size_of(aligned.type()); });
  read_elements({static_cast<const char*>(aligned.data()) + misalignment, aligned.type(),
                 Extents(tensor.shape, tensor.ndim), byte_strides.data(), aligned.device()},
                name, view);
}

void read_buffer(const Py_buffer& buffer, nb::handle name, std::optional<View>& view) {
  const char* format = buffer.format != nullptr ? buffer.format : "B";
  const DType type = type_of_format(format, buffer.itemsize);
  if (type == DType::None) {
    fail(PyExc_TypeError,
         "{} has elements of the format {!r}, but Dyad takes bools, integers and floats of up to 64 bits",
         name, format);
  }
  const auto rank = static_cast<size_t>(buffer.ndim);
  check_rank(rank, name);
  static_assert(std::endian::native == std::endian::little);
  const bool is_big_endian = (format[0] == '>' || format[0] == '!') && buffer.itemsize > 1;
  read_elements({buffer.buf, type, {buffer.shape, rank}, buffer.strides, Device::cpu(), is_big_endian}, name,
                view);
  view->is_read_only = buffer.readonly != 0;
}

void read_dlpack(nb::handle capsule, nb::handle name, std::optional<View>& view) {
  const DLTensor* tensor = nullptr;
  bool is_read_only = false;
  // PyTorch's quickest export has no version.
  if (const auto* plain = contents_of<DLManagedTensor>(capsule, "dltensor")) {
    tensor = &plain->dl_tensor;
  } else if (const auto* versioned = contents_of<DLManagedTensorVersioned>(capsule, "dltensor_versioned")) {
    if (versioned->version.major != DLPACK_MAJOR_VERSION)
      fail(PyExc_TypeError, "{} has DLPack version {}, not 1", name, versioned->version.major);
    tensor = &versioned->dl_tensor;
    // A write to a copy would be lost.
    is_read_only = (versioned->flags & (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED)) != 0;
  } else {
    fail(PyExc_TypeError, "{} gave {!r}, which is not an unused DLPack capsule", name, capsule);
  }
  read_dlpack(*tensor, name, view);
  view->is_read_only = is_read_only;
}

void mark_copied(nb::handle capsule) {
  if (auto* versioned = contents_of<DLManagedTensorVersioned>(capsule, "dltensor_versioned"))
    versioned->flags |= DLPACK_FLAG_BITMASK_IS_COPIED;
}

void read_memory(nb::handle memory, nb::handle name, std::optional<View>& view) {
  // NOLINTNEXTLINE(readability-isolate-declaration)
  constexpr int kAddress = 0, kTypeCode = 1, kShape = 2, kStrides = 3, kIsReadOnly = 4, kGpu = 5, kStream = 6;
  const auto fields = nb::cast<nb::tuple>(memory);
  PerAxis extents;
  PerAxis byte_strides;
  const Extents shape = read_axes(fields[kShape], extents, name);
  const int64_t* strides =
      fields[kStrides].is_none() ? nullptr : read_axes(fields[kStrides], byte_strides, name).data();
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* data = reinterpret_cast<const void*>(nb::cast<uintptr_t>(fields[kAddress]));
  const auto type = static_cast<DType>(nb::cast<int>(fields[kTypeCode]));
  const Device device =
      fields[kGpu].is_none() ? Device::cpu() : Device::gpu(nullptr, nb::cast<int>(fields[kGpu]));
  read_elements({data, type, shape, strides, device}, name, view);
  view->is_read_only = nb::cast<bool>(fields[kIsReadOnly]);
  view->stream = read_stream(fields[kStream]).value_or(nullptr);
}

}  // namespace dyad::python
