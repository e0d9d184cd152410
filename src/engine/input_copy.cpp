#include "engine/input_copy.h"

#include <loops/plan/overlap.h>

#include <new>
#include <numeric>

namespace dyad::detail {
namespace {

// A copy of a whole input. It is dense in the input's own memory order, and holds a repeated element once.
struct CompactLayout {
  Dims extents{}, strides{};
  int64_t length = 1;

  explicit CompactLayout(const ShapeRef& input) {
    std::array<size_t, kMaxRank> all_axes{};
    const std::span axes(all_axes.data(), static_cast<size_t>(input.rank));
    std::iota(axes.begin(), axes.end(), size_t{0});
    const auto pace = [&](size_t axis) {
      return input.extents[axis] == 1 ? 0 : absolute(input.strides[axis]);
    };
    std::ranges::sort(axes, {}, pace);
    for (const size_t axis : axes) {
      extents[axis] = pace(axis) == 0 ? 1 : input.extents[axis];
      strides[axis] = pace(axis) == 0 ? 0 : length;
      length *= extents[axis];
    }
  }
};

}  // namespace

bool elements_meet(const ShapeRef& input, const ShapeRef& z, int64_t distance) {
  OperandAxes input_axes;
  OperandAxes z_axes;
  return overlaps(input, z, distance, input_axes, z_axes);
}

InputCopy::InputCopy(const ShapeRef& input, const ShapeRef& z, int64_t first, int64_t length) {
  const DType bits = integer_type(log2_size_of(input.type), false);
  const auto size = static_cast<size_t>(size_of(bits));
  const CompactLayout whole(input);
  // Callers cut a large z into many ranges, and each must not pay for all of the input.
  const bool copies_range = length < whole.length;
  if (copies_range) {
    source_ = make_shape_info(bits, extents_of(input), input.strides);
    destination_ = make_shape_info(bits, extents_of(z));
    result_ = make_shape_info(input.type, extents_of(z));
    skipped_bytes_ = static_cast<size_t>(first) * size;
  } else {
    const std::span extents(whole.extents.data(), static_cast<size_t>(input.rank));
    source_ = make_shape_info(bits, extents, input.strides);
    destination_ = make_shape_info(bits, extents, whole.strides.data());
    result_ = make_shape_info(input.type, extents_of(input), whole.strides.data());
    first = 0;
    length = whole.length;
  }
  if (__builtin_mul_overflow(length, size, &bytes_)) throw std::bad_alloc();
  const dyad_operands shapes{nullptr, source_.data(), nullptr, source_.data(), nullptr, destination_.data()};
  check_task(kOp<OpId::CopyPws>, request_of(shapes), copying_.task);
  copying_.make_plan(first, length);
}

}  // namespace dyad::detail
