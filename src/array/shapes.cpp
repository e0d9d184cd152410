#include <fmt/format.h>

#include "array/placement.h"
#include "array/shapes.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

// 'c' or 'f' if the first and last axes that the array moves along tell, and otherwise 0.
char order_in_memory(Extents extents, Extents strides) {
  int64_t first = 0;
  int64_t last = 0;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] <= 1 || strides[axis] == 0) continue;
    last = absolute(strides[axis]);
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

bool broadcasts(Extents input, Extents z) {
  const auto pairs = [](int64_t extent, int64_t of_z) { return extent == 1 || extent == of_z; };
  return input.size() <= z.size() && std::equal(input.rbegin(), input.rend(), z.rbegin(), pairs);
}

int ResultShape::add(Extents extents, Extents strides, size_t number) {
  rank_ = std::max(rank_, extents.size());
  const char order = order_in_memory(extents, strides);
  has_c_order_ = has_c_order_ || order == 'c';
  has_fortran_order_ = has_fortran_order_ || order == 'f';
  for (size_t axis = kMaxRank - extents.size(); const int64_t extent : extents) {
    if (padded_[axis] == 1) {
      padded_[axis] = extent;
      source_[axis] = static_cast<uint16_t>(number);
    } else if (extent != 1 && extent != padded_[axis]) {
      return source_[axis];
    }
    ++axis;
  }
  return -1;
}

ResultShape result_shape(std::span<const ArrayOrNumber> inputs,
                         const std::function<OperandName(size_t)>& name_of_input) {
  ResultShape result;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].array == nullptr) continue;
    const AnyArray& input = *inputs[i].array;
    if (const int other = result.add(input.shape(), input.strides(), i); other >= 0) {
      refuse(fmt::format("{} has shape {} and {} has shape {}, which do not broadcast together",
                         mention(name_of_input(other)), shape_text(inputs[other].array->shape()),
                         mention(name_of_input(i)), shape_text(input.shape())),
             Error::Cause::Shape);
    }
  }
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
