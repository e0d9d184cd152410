// Small calls on contiguous operands of one type go straight to their kernel. The shortcut refuses
// nothing: whatever it does not recognise as plainly valid, it leaves to the checks.
#pragma once

#include <dyad/detail/entry.h>
#include <dyad/detail/shape_info.h>

#include "core/op_lookup.h"
#include "cpu/float_environment.h"

namespace dyad::detail::cpu {

// Longer rows gain more from aligning z than they lose to planning.
inline constexpr int64_t kShortcutLength = 1024;

struct Shortcut {
  RowKernel kernel;  // null if the op takes extras, or needs a conversion
  bool reversed;
  DType z;
  Params params;
};

// By op and input type. It is filled when the library loads.
extern const std::array<std::array<Shortcut, kDTypeCount>, kOpCount + 1> shortcuts;

// `flags` marks constant inputs, and `count` is at most kShortcutLength.
[[gnu::always_inline]] inline bool try_row(int family, int op_num, Types types, const void* const (&data)[3],
                                           unsigned flags, uint64_t start, uint64_t count) {
  const Shortcut& shortcut = shortcuts[static_cast<size_t>(find_op_id(family, op_num))][static_cast<size_t>(types.x)];
  if (shortcut.kernel == nullptr || types.y != types.x || types.z != shortcut.z) return false;

  const int log2_in = log2_size_of(types.x);
  const int log2_out = log2_size_of(types.z);
  const auto address = [&](int operand) { return reinterpret_cast<uintptr_t>(data[operand]); };
  if (address(kX) == 0 || address(kY) == 0 || address(kZ) == 0) return false;
  if (((address(kX) | address(kY)) & ((1U << log2_in) - 1)) != 0 || (address(kZ) & ((1U << log2_out) - 1)) != 0) return false;

  const auto at_start = [&](int operand, bool constant, int log2_size) {
    return static_cast<char*>(const_cast<void*>(data[operand])) + (constant ? 0 : start << log2_size);
  };
  const bool constant_x = (flags & kConstantX) != 0;
  const bool constant_y = (flags & kConstantY) != 0;
  const char* x = at_start(kX, constant_x, log2_in);
  const char* y = at_start(kY, constant_y, log2_in);
  char* z = at_start(kZ, false, log2_out);
  // A kernel reads a constant, and each batch of a row, before it writes there.
  const auto is_safe = [&](const char* input, bool constant) {
    return constant || input == z || input >= z + (count << log2_out) || input + (count << log2_in) <= z;
  };
  if (!is_safe(x, constant_x) || !is_safe(y, constant_y) || !has_default_float_environment()) return false;

  if (shortcut.reversed) {
    shortcut.kernel(y, x, z, count, (constant_x ? kConstantY : 0U) | (constant_y ? kConstantX : 0U), shortcut.params);
  } else {
    shortcut.kernel(x, y, z, count, flags, shortcut.params);
  }
  return true;
}

// The length of a small, non-empty, C-contiguous array, or 0 for any other. It also gives the type.
[[gnu::always_inline]] inline uint64_t contiguous_length(const int64_t* info, DType stated, DType& type) {
  if (info == nullptr || static_cast<uint64_t>(info[0]) > kMaxRank) return 0;
  const int64_t rank = info[0];
  uint64_t length = 1;
  for (int64_t axis = rank; axis >= 1; --axis) {
    const auto extent = static_cast<uint64_t>(info[axis]);
    if (extent != 1 && static_cast<uint64_t>(info[axis + rank]) != length) return 0;
    length *= extent;
    if ((extent | length) >= 2 * kShortcutLength) return 0;
  }
  const int64_t extras = info[extras_index(info)];
  return (extras & kEmptyBit) != 0 || read_type(extras, stated, kZ, type) ? 0 : length;
}

// `range` is null for all of z.
[[gnu::always_inline]] inline bool try_shortcut(const Request& request, const Range* range) {
  Types types{};
  const uint64_t length = contiguous_length(request.shape_info[kZ], request.stated[kZ], types.z);
  if (length == 0) return false;
  const uint64_t x_length = contiguous_length(request.shape_info[kX], request.stated[kX], types.x);
  const uint64_t y_length = contiguous_length(request.shape_info[kY], request.stated[kY], types.y);
  if ((x_length != length && x_length != 1) || (y_length != length && y_length != 1)) return false;
  const auto [start, stop] = range != nullptr ? *range : Range{0, length};
  const unsigned flags = (x_length == 1 ? kConstantX : 0U) | (y_length == 1 ? kConstantY : 0U);
  return start < stop && stop <= length && try_row(request.family, request.op_num, types, request.data, flags, start, stop - start);
}

[[gnu::always_inline]] inline bool try_shortcut(const StridedRequest& request, Range range) {
  const auto x_stride = static_cast<uint64_t>(request.stride[kX]);
  const auto y_stride = static_cast<uint64_t>(request.stride[kY]);
  const auto length = static_cast<uint64_t>(request.length);
  if ((x_stride | y_stride) > 1 || request.stride[kZ] != 1 || length > UINT32_MAX) return false;
  if (range.start >= range.stop || range.stop > length || range.stop - range.start > kShortcutLength) return false;
  const unsigned flags = (x_stride == 0 ? kConstantX : 0U) | (y_stride == 0 ? kConstantY : 0U);
  return try_row(static_cast<int>(request.family), request.op_num, {request.type[kX], request.type[kY], request.type[kZ]},
                 request.data, flags, range.start, range.stop - range.start);
}

}  // namespace dyad::detail::cpu
