#include "axis_order.h"

#include <algorithm>

namespace dyad::python {

AxisOrder::AxisOrder(Extents shape, Extents strides) : rank_(shape.size()) {
  const auto step = [&](size_t axis) { return shape[axis] > 1 ? std::abs(strides[axis]) : 0; };
  for (size_t axis = 0; axis < rank_; ++axis) {
    for (size_t other = 0; other < rank_; ++other) {
      if (step(other) != 0 && step(other) <= step(axis)) ++place_[rank_ - 1 - axis];
    }
  }
}

AxisOrder::AxisOrder(Extents shape, Order order) : rank_(shape.size()) {
  uint8_t place = 0;
  for (size_t i = 0; i < rank_; ++i) {
    const size_t back = order == Order::C ? i : rank_ - 1 - i;
    if (shape[rank_ - 1 - back] > 1) place_[back] = ++place;
  }
}

// This is a stable insertion sort from C order. An axis passes another if every operand that has both agrees.
AxisOrder AxisOrder::kept_from(Operands operands, Extents shape) {
  std::array<size_t, DYAD_MAX_RANK> fastest_first;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    size_t slot = axis;
    for (size_t i = axis; i-- > 0;) {
      const size_t other = fastest_first[i];
      const auto has_both = [&](const AxisOrder* each) {
        return each->place_[axis] != 0 && each->place_[other] != 0;
      };
      const auto objects = [&](const AxisOrder* each) {
        return has_both(each) && each->place_[axis] >= each->place_[other];
      };
      if (std::ranges::any_of(operands, objects)) break;
      if (std::ranges::any_of(operands, has_both)) slot = i;
    }
    for (size_t i = axis; i > slot; --i) fastest_first[i] = fastest_first[i - 1];
    fastest_first[slot] = axis;
  }
  AxisOrder result;
  result.rank_ = shape.size();
  for (uint8_t place = 0; const size_t back : std::span(fastest_first).first(shape.size())) {
    if (shape[shape.size() - 1 - back] > 1) result.place_[back] = ++place;
  }
  return result;
}

AxisOrder AxisOrder::c_or_fortran_from(Operands operands, Extents shape) {
  const auto has = [&](Order order) {
    return std::ranges::any_of(operands, [&](const AxisOrder* each) { return each->leaning() == order; });
  };
  return {shape, has(Order::Fortran) && !has(Order::C) ? Order::Fortran : Order::C};
}

AxisOrder AxisOrder::reduced(Extents shape, std::span<const double> extras) const {
  // The places serve as strides, and lose the same axes as the shape.
  const std::vector<int64_t> strides(places().rbegin(), places().rend());
  return {reduced_shape(Reduction::Sum, shape, extras), reduced_shape(Reduction::Sum, strides, extras)};
}

std::optional<Order> AxisOrder::leaning() const {
  uint8_t first = 0;
  uint8_t last = 0;
  for (const uint8_t place : places()) {
    if (place == 0) continue;
    first = place;
    if (last == 0) last = place;
  }
  if (first == last) return std::nullopt;
  return first > last ? Order::C : Order::Fortran;
}

bool AxisOrder::follows(Order order) const {
  uint8_t later = 0;
  for (const uint8_t place : places()) {
    if (place == 0) continue;
    if (later != 0 && (order == Order::C ? place < later : place > later)) return false;
    later = place;
  }
  return true;
}

std::vector<int64_t> AxisOrder::dense_byte_strides(Extents shape, DType type) const {
  const auto key = [&](size_t axis) { return std::pair(place_[shape.size() - 1 - axis], ~axis); };
  std::vector<int64_t> strides(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    uint64_t stride = size_of(type);  // It may wrap, since NumPy refuses such a shape.
    for (size_t other = 0; other < shape.size(); ++other) stride *= key(other) < key(axis) ? shape[other] : 1;
    strides[axis] = static_cast<int64_t>(stride);
  }
  return strides;
}

}  // namespace dyad::python
