// The untyped core of View and Array. Each function throws dyad::Error.
#pragma once

#include <dyad/detail/shape_info_builder.h>
#include <dyad/device.h>

#include <memory>
#include <string>
#include <vector>

namespace dyad::detail {

using Extents = std::span<const int64_t>;

// Its shape info is valid, and in the form that Dyad builds.
struct DYAD_EXPORT AnyView {
  void* data;
  ShapeInfo info;
  Device device;

  AnyView(const void* first, DType type, Extents shape, Device where);
  AnyView(const void* first, DType type, Extents shape, Extents strides, Device where);
  AnyView(const void* first, DType type, const int64_t* shape_info, Device where);

  [[nodiscard]] size_t rank() const { return static_cast<size_t>(info[0]); }
  [[nodiscard]] Extents shape() const { return extents_of(info); }
  [[nodiscard]] Extents strides() const { return {&info[1 + rank()], rank()}; }
  [[nodiscard]] DType type() const { return type_of(info); }
  [[nodiscard]] int64_t size() const;
  [[nodiscard]] dyad_input input() const { return {data, info.data()}; }

  void require_size(size_t available) const;
  [[nodiscard]] void* element(Extents index) const;
  [[nodiscard]] AnyView transposed() const;
  [[nodiscard]] std::string to_string() const;
};

struct AnyArray {
  AnyView view;
  std::shared_ptr<void> storage;
};

// For a contiguous shape info. The elements are left unset.
DYAD_EXPORT AnyArray allocate_array(const ShapeInfo& info, Device device);
DYAD_EXPORT AnyArray allocate_array(DType type, Extents shape, Device device);

// `element` is one of the view's type, on the host.
DYAD_EXPORT void fill(const AnyView& view, const void* element);

// A copy in C order.
DYAD_EXPORT AnyArray copy_array(const AnyView& from, DType type, Device device);

// The fields of a DLTensor.
struct DlpackTensor {
  const void* data;
  uint64_t byte_offset;
  int device_type, rank, type_code, bits, lanes;
  const int64_t *shape, *strides;
};

DYAD_EXPORT AnyView view_of(const DlpackTensor& tensor, DType type, cudaStream_t stream);

// Lets Dyad's templates at what the public classes keep to themselves.
struct Access {
  template <class Typed>
  static const auto& any(const Typed& typed) {
    return typed.any_;
  }
  template <class ArrayType>
  static const auto& storage(const ArrayType& array) {
    return array.storage_;
  }
  template <class Made, class... Parts>
  static Made make(Parts&&... parts) {
    return Made(std::forward<Parts>(parts)...);
  }
};

}  // namespace dyad::detail
