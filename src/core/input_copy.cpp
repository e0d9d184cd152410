#include "core/input_copy.h"

#include <dyad/detail/overlap.h>
#include <dyad/dyad.h>

#include <new>
#include <numeric>

#include "core/shapes.h"

namespace dyad::detail {

bool must_copy(const ArrayRef& input, const ArrayRef& z) {
  Walk input_walk;
  Walk z_walk;
  return overlaps(input, z, input_walk, z_walk);
}

InputCopy::InputCopy(const ArrayRef& input) : data_(input.data) {
  const auto rank = static_cast<size_t>(input.rank);
  std::array<size_t, kMaxRank> storage{};
  const std::span order(storage.data(), rank);
  std::iota(order.begin(), order.end(), size_t{0});
  const auto pace = [&](size_t axis) { return input.extents[axis] == 1 ? 0 : absolute(input.strides[axis]); };
  std::ranges::sort(order, {}, pace);

  // The copy is dense in the input's own memory order, and holds a repeated element once.
  Dims extents{};
  Dims strides{};
  int64_t length = 1;
  for (const size_t axis : order) {
    extents[axis] = pace(axis) == 0 ? 1 : input.extents[axis];
    strides[axis] = pace(axis) == 0 ? 0 : length;
    length *= extents[axis];
  }
  if (__builtin_mul_overflow(length, size_of(input.type), &bytes_)) throw std::bad_alloc();

  const DType bits = integer_type(log2_size_of(input.type), false);
  source_ = make_shape_info(bits, {extents.data(), rank}, input.strides);
  destination_ = make_shape_info(bits, {extents.data(), rank}, strides.data());
  result_ = make_shape_info(input.type, {input.extents, rank}, strides.data());
}

ArrayRef InputCopy::array(void* storage) const {
  ArrayRef copy = read_array(result_.data(), DType::None, "the copy");
  copy.data = static_cast<char*>(storage);
  return copy;
}

Request InputCopy::request(void* storage) const {
  return untyped_request(DYAD_TRANSFORM, sd::pairwise::CopyPws,
                         {data_, source_.data(), data_, source_.data(), storage, destination_.data()});
}

}  // namespace dyad::detail
