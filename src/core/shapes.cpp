#include <fmt/format.h>

#include "core/errors.h"
#include "core/print.h"
#include "core/shapes.h"

namespace dyad::detail {
namespace {

std::string input_name(size_t index, size_t count) {
  return count <= 2 ? operand_name(static_cast<int>(index)) : fmt::format("input {}", index);
}

// 'c' or 'f' if the first and last axes that the array moves along tell, and otherwise 0.
char order_in_memory(const ArrayRef& array) {
  int64_t first = 0;
  int64_t last = 0;
  for (int axis = 0; axis < array.rank; ++axis) {
    if (array.extents[axis] <= 1 || array.strides[axis] == 0) continue;
    last = absolute(array.strides[axis]);
    if (first == 0) first = last;
  }
  return first == last ? '\0' : first < last ? 'f' : 'c';
}

}  // namespace

ArrayRef read_array(const int64_t* shape_info, DType stated, const char* name) {
  ArrayRef array{};
  if (const Fault bad = read_shape_info(shape_info, stated, kX, array)) refuse(describe(bad, name));
  return array;
}

void require_rank(int64_t rank) {
  if (rank < 0 || rank > kMaxRank) refuse(describe(fault(Cause::BadRank, kZ, rank), "the array"));
}

size_t bytes_for(DType type, std::span<const int64_t> extents) {
  require_rank(std::ssize(extents));
  if (std::ranges::any_of(extents, [](int64_t extent) { return extent < 0; }))
    refuse(fmt::format("the shape {} has a negative extent", format_shape(extents)));
  if (std::ranges::count(extents, 0) > 0) return 0;
  int64_t bytes = size_of(type);
  for (const int64_t extent : extents) {
    if (__builtin_mul_overflow(bytes, extent, &bytes))
      refuse(fmt::format("an array of shape {} is too large for any memory", format_shape(extents)));
  }
  return static_cast<size_t>(bytes);
}

ShapeInfo checked_shape_info(DType type, std::span<const int64_t> extents, const int64_t* strides) {
  bytes_for(type, extents);
  return strides == nullptr ? make_shape_info(type, extents) : make_shape_info(type, extents, strides);
}

ShapeInfo result_shape_info(DType type, std::span<const int64_t* const> inputs) {
  Dims shape;  // ends at the last element, so that ranks line up
  shape.fill(1);
  std::array<size_t, kMaxRank> source{};
  size_t rank = 0;
  bool has_c = false;
  bool has_f = false;
  const auto name = [&](size_t i) { return input_name(i, inputs.size()); };
  const auto read = [&](size_t i) { return read_array(inputs[i], DType::None, name(i).c_str()); };
  for (size_t i = 0; i < inputs.size(); ++i) {
    const ArrayRef input = read(i);
    rank = std::max(rank, extents_of(input).size());
    has_c = has_c || order_in_memory(input) == 'c';
    has_f = has_f || order_in_memory(input) == 'f';
    size_t axis = kMaxRank - extents_of(input).size();
    for (const int64_t extent : extents_of(input)) {
      if (shape[axis] == 1) {
        shape[axis] = extent;
        source[axis] = i;
      } else if (extent != 1 && extent != shape[axis]) {
        refuse(fmt::format("{} has shape {} and {} has shape {}, which do not broadcast together",
                           name(source[axis]), format_shape(extents_of(read(source[axis]))), name(i),
                           format_shape(extents_of(input))));
      }
      ++axis;
    }
  }
  return make_shape_info(type, std::span(shape).last(rank), has_f && !has_c ? 'f' : 'c');
}

}  // namespace dyad::detail
