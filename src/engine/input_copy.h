// An input that overlaps z is copied first. This describes the copy, and a back end allocates and runs it.
#pragma once

#include "engine/shape_info_builder.h"
#include "engine/task.h"

namespace dyad::detail {

// This is overlaps(), with its scratch kept out of the caller's stack frame.
bool elements_meet(const ShapeRef& input, const ShapeRef& z, int64_t distance);

class InputCopy {
 public:
  // The copy serves the positions [first, first + length) of z. It has all of the input if that is no longer.
  InputCopy(const ShapeRef& input, const ShapeRef& z, int64_t first, int64_t length);
  InputCopy(const InputCopy&) = delete;
  InputCopy& operator=(const InputCopy&) = delete;

  [[nodiscard]] size_t bytes() const { return bytes_; }

  // Gives the address of the copy's element (0, ..., 0), which a copy of a range need not hold.
  [[nodiscard]] char* origin_in(void* storage) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the storage
    return reinterpret_cast<char*>(reinterpret_cast<uintptr_t>(storage) - skipped_bytes_);
  }

  // This task copies the bits of its y, the input, to its z, the copy's origin.
  [[nodiscard]] const Prepared<PairwiseTask>& copying() const { return copying_; }

  // This is the operand that stands in for the input. It points into this object.
  [[nodiscard]] ShapeRef shape() const { return read_shape(result_.data(), DType::None, "the copy"); }

 private:
  size_t bytes_ = 0, skipped_bytes_ = 0;
  ShapeInfo source_, destination_, result_;
  Prepared<PairwiseTask> copying_;
};

}  // namespace dyad::detail
