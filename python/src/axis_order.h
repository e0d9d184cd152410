#pragma once

#include <dyad/any_calls.h>

#include <array>

namespace dyad::python {

// The order of an array's axes in memory. It decides whether `reshape` gives a view, so a value that is never
// stored has one too, and passes it on to the steps that use it.
class AxisOrder {
 public:
  using Operands = std::span<const AxisOrder* const>;

  AxisOrder() = default;
  AxisOrder(Extents shape, Extents strides);
  AxisOrder(Extents shape, Order order);

  // These give the order of an element-wise result. The first is NumPy's order 'K'.
  static AxisOrder kept_from(Operands operands, Extents shape);
  static AxisOrder c_or_fortran_from(Operands operands, Extents shape);
  // Gives the order of the axes that a reduction with these extras leaves.
  [[nodiscard]] AxisOrder reduced(Extents shape, std::span<const double> extras) const;

  // This compares the first axis with the last, and is empty if fewer than two axes have a place.
  [[nodiscard]] std::optional<Order> leaning() const;
  [[nodiscard]] bool follows(Order order) const;
  [[nodiscard]] std::vector<int64_t> dense_byte_strides(Extents shape, DType type) const;

  bool operator==(const AxisOrder&) const = default;

 private:
  [[nodiscard]] std::span<const uint8_t> places() const { return {place_.data(), rank_}; }

  // These start at the last axis, as broadcasting does. The fastest axis has place 1. An axis with one
  // element or no stride has 0, which is no place.
  std::array<uint8_t, DYAD_MAX_RANK> place_{};
  size_t rank_ = 0;
};

}  // namespace dyad::python
