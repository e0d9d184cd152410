// An input that overlaps z is copied first. This describes the copy; each device allocates and runs it.
#pragma once

#include <dyad/detail/check.h>

#include <dyad/detail/shape_info_builder.h>

namespace dyad::detail {

bool must_copy(const ArrayRef& input, const ArrayRef& z);

inline bool must_copy(const Call& call, int input) {
  return call.reads(input) && must_copy(call.array[input], call.array[kZ]);
}

class InputCopy {
 public:
  explicit InputCopy(const ArrayRef& input);

  [[nodiscard]] size_t bytes() const { return bytes_; }

  // The call that copies the input's bits into `storage`.
  [[nodiscard]] Request request(void* storage) const;

  // The copy's shape info: the input's shape and type, with strides for `storage`.
  [[nodiscard]] const int64_t* shape_info() const { return result_.data(); }

  // The same as an operand. It points into this object.
  [[nodiscard]] ArrayRef array(void* storage) const;

 private:
  const void* data_;
  size_t bytes_;
  ShapeInfo source_, destination_, result_;
};

}  // namespace dyad::detail
