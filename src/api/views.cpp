// The compiled part of View.
#include <dyad/detail/any_view.h>
#include <fmt/format.h>

#include <numeric>

#include "core/errors.h"
#include "core/print.h"
#include "core/shapes.h"

namespace dyad::detail {
namespace {

constexpr const char* kName = "the view";

// `strides` is null for C order.
ShapeInfo unchecked_info(DType type, Extents shape, const int64_t* strides) {
  require_rank(std::ssize(shape));
  return strides == nullptr ? make_shape_info(type, shape) : make_shape_info(type, shape, strides);
}

const int64_t* matching(Extents strides, Extents shape) {
  if (strides.size() != shape.size())
    refuse(fmt::format("the shape {} and the strides {} differ in rank", format_shape(shape),
                       format_shape(strides)));
  return strides.data();
}

ShapeInfo checked_info(const void* data, DType type, const int64_t* shape_info) {
  ArrayRef array = read_array(shape_info, type, kName);
  array.data = static_cast<char*>(const_cast<void*>(data));
  if (const Fault bad = array.length == 0 ? Fault{} : check_against_z(array, kZ, array))
    refuse(describe(bad, kName));
  // An array that only its flag makes empty gets a shape that says so.
  if (array.length == 0 && std::ranges::count(extents_of(array), 0) == 0)
    return make_shape_info(type, std::array<int64_t, 1>{0});
  return make_shape_info(type, extents_of(array), array.strides);
}

}  // namespace

AnyView::AnyView(const void* first, DType type, const int64_t* shape_info, Device where)
    : data(const_cast<void*>(first)), info(checked_info(first, type, shape_info)), device(where) {}

AnyView::AnyView(const void* first, DType type, Extents shape, Device where)
    : AnyView(first, type, unchecked_info(type, shape, nullptr).data(), where) {}

AnyView::AnyView(const void* first, DType type, Extents shape, Extents strides, Device where)
    : AnyView(first, type, unchecked_info(type, shape, matching(strides, shape)).data(), where) {}

int64_t AnyView::size() const { return read_array(info.data(), DType::None, kName).length; }

void AnyView::require_size(size_t available) const {
  if (static_cast<size_t>(size()) != available)
    refuse(fmt::format("the shape {} has {} elements, but there are {}", format_shape(shape()), size(),
                       available));
}

void* AnyView::element(Extents index) const {
  if (device.is_gpu()) refuse("the elements are on a GPU; copy them to the host first");
  const auto is_within = [](int64_t position, int64_t extent) { return position >= 0 && position < extent; };
  if (!std::ranges::equal(index, shape(), is_within))
    refuse(
        fmt::format("the index {} is not within the shape {}", format_shape(index), format_shape(shape())));
  return static_cast<char*>(data) +
         std::inner_product(index.begin(), index.end(), strides().begin(), int64_t{0}) * size_of(type());
}

AnyView AnyView::transposed() const {
  const std::vector extents(shape().rbegin(), shape().rend());
  const std::vector steps(strides().rbegin(), strides().rend());
  return {data, type(), extents, steps, device};
}

std::string AnyView::to_string() const {
  return device.is_gpu() ? copy_array(*this, type(), Device::cpu()).view.to_string()
                         : format_array(data, info.data());
}

}  // namespace dyad::detail
