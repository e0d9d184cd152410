// The shapes of the values of a formula that has a reduction. Each function throws dyad::Error.
#pragma once

#include <dyad/any_array.h>

#include <map>
#include <vector>

#include "engine/domain.h"

namespace dyad::detail {

// A computed value has the strides that a new array would get for it. So a reduction of it has the order, and
// the bits, that it would have as a call of its own.
struct ValueShape {
  std::vector<int64_t> extents, strides;

  auto operator<=>(const ValueShape&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

// Numbers the distinct shapes. That of a number is 0.
class ValueShapes {
 public:
  ValueShapes() { add({}); }

  [[nodiscard]] const ValueShape& operator[](int shape) const { return shapes_[shape]; }

  int add(const ValueShape& shape);
  // Gives the shape of a step on operands of these shapes.
  int broadcast(std::span<const int> operands);
  // Gives a shape of these extents, in the order of another shape.
  int like(int shape, Extents extents);

  // Gives the axes in the order of their strides, the fastest first.
  [[nodiscard]] std::vector<int> in_memory_order(int shape, std::vector<int> axes) const;

 private:
  int add_dense(Extents extents, Order order);

  std::vector<ValueShape> shapes_;
  std::map<ValueShape, int> numbers_;
};

}  // namespace dyad::detail
