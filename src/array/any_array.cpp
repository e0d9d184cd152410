// Makes arrays, over new memory or the caller's.
#include <dyad/detail/access.h>
#include <fmt/format.h>
#include <loops/plan/check.h>

#include "array/owned_stream.h"
#include "array/shapes.h"
#include "array/storage.h"
#include "engine/shape_info_builder.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

constexpr const char* kViewName = "the view";

void require_element_type(DType type) {
  if (type >= DType::None) refuse("an array needs one of the thirteen element types");
}

}  // namespace

AnyArray::AnyArray(const void* data, const Layout& layout, Device device, Owner owner)
    : data_(const_cast<void*>(data)),
      size_(layout.size),
      type_(layout.type),
      is_contiguous_(is_dense(layout.shape, layout.strides.data(), 'c')),
      device_(device),
      owner_(std::move(owner)) {
  write_shape_info(layout.type, layout.shape, layout.strides.data(), info_);
}

AnyArray AnyArray::empty(DType type, Extents shape, Device device, Order order) {
  require_element_type(type);
  device = OwnedStream::anchored(device);
  Owner elements = allocate_elements(type, shape, device);
  const ShapeInfo info = make_shape_info(type, shape, static_cast<char>(order));
  void* const data = elements.get();
  return {data, read_layout(info.data(), "the array"), device, std::move(elements)};
}

AnyArray AnyArray::zeros(DType type, Extents shape, Device device) {
  const AnyArray array = empty(type, shape, device);
  array.assign(false);
  return array;
}

AnyArray AnyArray::view(const void* data, DType type, Extents shape, Device device, Owner owner) {
  require_rank(std::ssize(shape));
  return view(data, type, shape, Extents(dense_strides(shape).data(), shape.size()), device,
              std::move(owner));
}

AnyArray AnyArray::view(const void* data, DType type, Extents shape, Extents strides, Device device,
                        Owner owner) {
  require_element_type(type);
  if (strides.size() != shape.size())
    refuse(fmt::format("the shape {} and the strides {} differ in rank", shape_text(shape),
                       shape_text(strides)));
  require_rank(std::ssize(shape));
  ShapeInfo info;
  write_shape_info(type, shape, strides.data(), info);
  return from_shape_info(data, type, info.data(), device, std::move(owner));
}

AnyArray AnyArray::from_shape_info(const void* data, DType type, const int64_t* shape_info, Device device,
                                   Owner owner) {
  Layout layout = layout_of(read_shape(shape_info, type, kViewName));
  if (const Fault bad = layout.size == 0 ? Fault{} : check_pointer(data, layout.type, kZ))
    refuse(describe(bad, kViewName));
  // An array that only its flag makes empty gets a shape that says so.
  static constexpr int64_t kZero[] = {0};
  static constexpr int64_t kOne[] = {1};
  if (layout.size == 0 && std::ranges::count(layout.shape, 0) == 0)
    layout = {layout.type, kZero, kOne, 0, 0, 0};
  if (auto stream = OwnedStream::of(device))
    owner = std::make_shared<std::pair<decltype(stream), Owner>>(std::move(stream), std::move(owner));
  return {data, layout, device, std::move(owner)};
}

void detail::require_type(const AnyArray& array, DType type, std::string_view name) {
  if (array.type() != type)
    refuse(fmt::format("{} is {}, but the view is {}", name, name_of(array.type()), name_of(type)));
}

void detail::require_size(const AnyArray& array, size_t available) {
  if (static_cast<size_t>(array.size()) != available)
    refuse(fmt::format("the shape {} has {} elements, but there are {}", shape_text(array.shape()),
                       array.size(), available));
}

}  // namespace dyad::inline DYAD_ABI
