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

size_t bytes_for(DType type, Extents extents) {
  require_rank(std::ssize(extents));
  if (std::ranges::any_of(extents, [](int64_t extent) { return extent < 0; }))
    refuse(fmt::format("the shape {} has a negative extent", shape_text(extents)), Error::Cause::Shape);
  if (std::ranges::count(extents, 0) > 0) return 0;
  int64_t bytes = size_of(type);
  for (const int64_t extent : extents) {
    if (__builtin_mul_overflow(bytes, extent, &bytes))
      refuse(fmt::format("an array of shape {} is too large for any memory", shape_text(extents)));
  }
  return static_cast<size_t>(bytes);
}

ResultShape result_shape(std::span<const ArrayOrNumber> inputs,
                         const std::function<OperandName(size_t)>& name_of_input) {
  ResultShape result{};
  result.padded.fill(1);
  std::array<uint16_t, kMaxRank> source{};
  bool has_c = false;
  bool has_f = false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].array == nullptr) continue;
    const AnyArray& input = *inputs[i].array;
    result.rank = std::max(result.rank, input.shape().size());
    has_c = has_c || order_in_memory(input) == 'c';
    has_f = has_f || order_in_memory(input) == 'f';
    size_t axis = kMaxRank - input.shape().size();
    for (const int64_t extent : input.shape()) {
      if (result.padded[axis] == 1) {
        result.padded[axis] = extent;
        source[axis] = static_cast<uint16_t>(i);
      } else if (extent != 1 && extent != result.padded[axis]) {
        refuse(
            fmt::format("{} has shape {} and {} has shape {}, which do not broadcast together",
                        mention(name_of_input(source[axis])), shape_text(inputs[source[axis]].array->shape()),
                        mention(name_of_input(i)), shape_text(input.shape())),
            Error::Cause::Shape);
      }
      ++axis;
    }
  }
  result.order = has_f && !has_c ? Order::Fortran : Order::C;
  return result;
}

AnyArray allocate_result(DType type, Extents shape, Order order, std::span<const ArrayOrNumber> inputs,
                         const CallOptions& options) {
  if (options.allocator != nullptr) return options.allocator->allocate(type, shape, order);
  if (options.device) return AnyArray::empty(type, shape, *options.device, order);
  Placement placement;
  for (const ArrayOrNumber& input : inputs) placement.add(input.array);
  return AnyArray::empty(type, shape, placement.device(options.stream), order);
}

}  // namespace dyad::detail
