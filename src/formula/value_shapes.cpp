#include "formula/value_shapes.h"

#include <fmt/format.h>

#include "array/shapes.h"

namespace dyad::detail {

int ValueShapes::add(const ValueShape& shape) {
  const auto [known, is_new] = numbers_.try_emplace(shape, static_cast<int>(shapes_.size()));
  if (is_new) shapes_.push_back(shape);
  return known->second;
}

int ValueShapes::add_dense(Extents extents, Order order) {
  bytes_for(DType::Float64, extents);  // It refuses a shape that is too large.
  const Dims strides = dense_strides(extents, static_cast<char>(order));
  return add({{extents.begin(), extents.end()}, {strides.begin(), strides.begin() + std::ssize(extents)}});
}

int ValueShapes::broadcast(std::span<const int> operands) {
  if (std::ranges::count(operands, 0) == std::ssize(operands)) return 0;
  ResultShape result;
  for (size_t i = 0; i < operands.size(); ++i) {
    const ValueShape& shape = shapes_[operands[i]];
    if (const int other = result.add(shape.extents, shape.strides, i); other >= 0) {
      refuse(fmt::format("its operands have the shapes {} and {}, which do not broadcast together",
                         shape_text(shapes_[operands[other]].extents), shape_text(shape.extents)),
             Error::Cause::Shape);
    }
  }
  return add_dense(result.extents(), result.order());
}

int ValueShapes::like(int shape, Extents extents) {
  ResultShape model;
  static_cast<void>(model.add(shapes_[shape].extents, shapes_[shape].strides, 0));
  return add_dense(extents, model.order());
}

std::vector<int> ValueShapes::in_memory_order(int shape, std::vector<int> axes) const {
  const auto& [extents, strides] = shapes_[shape];
  // An axis that does not move comes last, and of two equal strides the later axis is the faster.
  std::ranges::sort(axes, {}, [&, &extents = extents, &strides = strides](int axis) {
    const bool moves = extents[axis] > 1 && strides[axis] != 0;
    return std::pair(moves ? absolute(strides[axis]) : INT64_MAX, -axis);
  });
  return axes;
}

}  // namespace dyad::detail
