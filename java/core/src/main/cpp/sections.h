// Cuts a call into sections that fit a core's cache, and visits them in the order of z's memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace dyad::jvm {

inline constexpr size_t kMostAxes = 32;

enum Operand { kX, kY, kZ, kOperandCount };

template <class T>
using PerOperand = std::array<T, kOperandCount>;

// An axis of z, with the distance in elements that each operand moves along it.
struct SharedAxis {
  int64_t extent;
  PerOperand<int64_t> stride;
  int64_t section_extent;
};

// No axis has extent 1.
using SharedAxes = std::vector<SharedAxis>;

// Returns z's axes, the last one first. The inputs' strides are 0.
SharedAxes axes_of_z(std::span<const int64_t> shape, std::span<const int64_t> strides);

// Sets the strides of an input that has fewer elements than z. It returns false if it does not broadcast.
bool broadcast(std::span<const int64_t> shape, std::span<const int64_t> strides,
               std::span<const int64_t> z_shape, Operand input, SharedAxes& axes);

// Sets the strides of an input that has z's length, and so pairs with z in C order. It returns false if no
// strides along z's axes reach the input's elements in that order.
bool pair_in_c_order(std::span<const int64_t> shape, std::span<const int64_t> strides, Operand input,
                     SharedAxes& axes);

// Sorts the axes by z's stride, merges those that continue each other, and sets the section's extents so
// that it has at most `most` elements.
void choose_section(int64_t most, SharedAxes& axes);

// Calls visit(section, offsets) for each section. `offsets` has each operand's distance from the call's
// first element to the section's. A section at the far end of an axis has a smaller section_extent.
template <class Visit>
void for_each_section(SharedAxes& axes, size_t rank, PerOperand<int64_t> offsets, const Visit& visit) {
  if (rank == 0) return visit(axes, offsets);
  SharedAxis& axis = axes[rank - 1];
  const int64_t step = axis.section_extent;
  for (int64_t start = 0; start < axis.extent; start += step) {
    axis.section_extent = std::min(step, axis.extent - start);
    for_each_section(axes, rank - 1, offsets, visit);
    for (const Operand operand : {kX, kY, kZ}) offsets[operand] += step * axis.stride[operand];
  }
  axis.section_extent = step;
}

}  // namespace dyad::jvm
