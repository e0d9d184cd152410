#include "elements.h"

#include <vector>

namespace dyad::python {
namespace {

bool is_aligned(const Elements& elements) {
  auto offsets = reinterpret_cast<uintptr_t>(elements.data);
  for (size_t axis = 0; axis < elements.shape.size(); ++axis) {
    if (elements.shape[axis] == 0) return true;
    if (elements.shape[axis] > 1 && elements.byte_strides != nullptr) offsets |= elements.byte_strides[axis];
  }
  return (offsets & (size_of(elements.type) - 1)) == 0;
}

AnyArray view_in_place(const Elements& elements) {
  const auto& [data, type, shape, byte_strides, device, is_big_endian] = elements;
  if (byte_strides == nullptr) return AnyArray::view(data, type, shape, device);
  std::array<int64_t, DYAD_MAX_RANK> strides;
  for (size_t axis = 0; axis < shape.size(); ++axis) strides[axis] = byte_strides[axis] >> log2_size_of(type);
  return AnyArray::view(data, type, shape, Extents(strides.data(), shape.size()), device);
}

// The view has one more axis, over the bytes of an element.
AnyArray view_bytes(const Elements& elements) {
  const auto with_last = [&](const int64_t* axes, int64_t last) {
    std::vector<int64_t> all(axes, axes + elements.shape.size());
    all.push_back(last);
    return all;
  };
  const std::vector<int64_t> shape = with_last(elements.shape.data(), size_of(elements.type));
  if (elements.byte_strides == nullptr) return AnyArray::view(elements.data, DType::UInt8, shape);
  return AnyArray::view(elements.data, DType::UInt8, shape, with_last(elements.byte_strides, 1));
}

template <class Word>
void reverse_bytes(const AnyArray& array) {
  for (Word& word : std::span(static_cast<Word*>(array.data()), array.size()))
    word = static_cast<Word>(__builtin_bswap64(word) >> (64 - 8 * sizeof(Word)));
}

AnyArray native_copy(const Elements& elements) {
  const AnyArray copy = AnyArray::empty(elements.type, elements.shape);
  std::optional<ReleasedGil> released;
  if (copy.size() >= kElementsOfLongCall) released.emplace();
  view_bytes({copy.data(), copy.type(), copy.shape(), nullptr}).assign(view_bytes(elements));
  if (elements.is_big_endian) {
    const int size = size_of(copy.type());
    (size == 2   ? reverse_bytes<uint16_t>
     : size == 4 ? reverse_bytes<uint32_t>
                 : reverse_bytes<uint64_t>)(copy);
  }
  return copy;
}

}  // namespace

void read_elements(const Elements& elements, nb::handle name, std::optional<View>& view) {
  const bool is_copy = elements.is_big_endian || !is_aligned(elements);
  if (is_copy && elements.device.is_gpu()) {
    fail(PyExc_ValueError, "{} has an address or a stride that is not a multiple of its {}-byte elements",
         name, size_of(elements.type));
  }
  view.emplace([&] { return is_copy ? native_copy(elements) : view_in_place(elements); });
  view->is_copy = is_copy;
  if (!is_copy) return;
  const bool is_dense = elements.byte_strides == nullptr;
  view->original = Span::of(elements.data, elements.type, elements.shape,
                            is_dense ? view->array.strides().data() : elements.byte_strides,
                            is_dense ? size_of(elements.type) : 1);
}

}  // namespace dyad::python
