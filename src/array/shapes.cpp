#include <fmt/format.h>

#include "array/placement.h"
#include "array/shapes.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

// 'c' or 'f' if the first and last axes that the array moves along tell, and otherwise 0.
char order_in_memory(const AnyArray& array) {
  int64_t first = 0;
  int64_t last = 0;
  for (size_t axis = 0; axis < array.shape().size(); ++axis) {
    if (array.shape()[axis] <= 1 || array.strides()[axis] == 0) continue;
    last = absolute(array.strides()[axis]);
    if (first == 0) first = last;
  }
  return first == last ? '\0' : first < last ? 'f' : 'c';
}

}  // namespace

std::string input_name(size_t index, size_t count) {
  return count <= 2 ? operand_name(static_cast<int>(index)) : fmt::format("input {}", index);
}

size_t bytes_for(DType type, Extents extents) {
  require_rank(std::ssize(extents));
  if (std::ranges::any_of(extents, [](int64_t extent) { return extent < 0; }))
    refuse(fmt::format("the shape {} has a negative extent", shape_text(extents)));
  if (std::ranges::count(extents, 0) > 0) return 0;
  int64_t bytes = size_of(type);
  for (const int64_t extent : extents) {
    if (__builtin_mul_overflow(bytes, extent, &bytes))
      refuse(fmt::format("an array of shape {} is too large for any memory", shape_text(extents)));
  }
  return static_cast<size_t>(bytes);
}

AnyArray allocate_result(DType type, std::span<const AnyArray* const> inputs, const CallOptions& options) {
  Dims shape;  // It ends at the last element, so that ranks line up.
  shape.fill(1);
  std::array<uint8_t, kMaxRank> source{};
  size_t rank = 0;
  bool has_c = false;
  bool has_f = false;
  Placement placement;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] == nullptr) continue;
    const AnyArray& input = *inputs[i];
    placement.add(&input);
    rank = std::max(rank, input.shape().size());
    has_c = has_c || order_in_memory(input) == 'c';
    has_f = has_f || order_in_memory(input) == 'f';
    size_t axis = kMaxRank - input.shape().size();
    for (const int64_t extent : input.shape()) {
      if (shape[axis] == 1) {
        shape[axis] = extent;
        source[axis] = static_cast<uint8_t>(i);
      } else if (extent != 1 && extent != shape[axis]) {
        refuse(fmt::format("{} has shape {} and {} has shape {}, which do not broadcast together",
                           input_name(source[axis], inputs.size()), shape_text(inputs[source[axis]]->shape()),
                           input_name(i, inputs.size()), shape_text(input.shape())));
      }
      ++axis;
    }
  }
  const Extents extents = std::span(shape).last(rank);
  const Order order = has_f && !has_c ? Order::Fortran : Order::C;
  if (options.allocator != nullptr) return options.allocator->allocate(type, extents, order);
  const Device device = options.device ? *options.device : placement.device(options.stream);
  return AnyArray::empty(type, extents, device, order);
}

}  // namespace dyad::detail
