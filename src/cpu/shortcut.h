// Calls too short for threads on contiguous operands of one type go straight to their kernel. The shortcut
// refuses nothing: whatever it does not recognise as plainly valid, it leaves to the checks.
#pragma once

#include <loops/plan/request.h>
#include <loops/plan/shape_info.h>

#include <array>
#include <bit>

#include "cpu/target.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {

// No op's shortcut is longer, so lengths and their products cannot overflow.
inline constexpr uint64_t kLongestShortcut = 1 << 20;

struct Shortcut {
  RowKernel kernel;
  uint32_t limit;  // the length from which threads pay; 0 if the op takes extras or needs a conversion
  uint8_t input_size, z_size;
  DType z;
  bool reversed;
};

// By op and input type. It is filled when the library loads.
using Shortcuts = std::array<std::array<Shortcut, std::bit_ceil(size_t{kDTypeCount + 1})>, kOpCount>;
[[gnu::visibility("hidden")]] extern const Shortcuts shortcuts;

// Takes z up to the start of a cache line first.
void run_long_row(const void* x, const void* y, void* z, size_t count, RowMode mode,
                  const Shortcut& shortcut);

[[gnu::always_inline]] inline bool try_row(OpId op, Types types, const void* const (&data)[3],
                                           bool constant_x, bool constant_y, uint64_t start, uint64_t count) {
  const Shortcut& shortcut = shortcuts[static_cast<size_t>(op)][static_cast<size_t>(types.x)];
  if (count >= shortcut.limit || types.y != types.x || types.z != shortcut.z) return false;

  const char* x = static_cast<const char*>(data[kX]);
  const char* y = static_cast<const char*>(data[kY]);
  char* z = static_cast<char*>(const_cast<void*>(data[kZ]));
  const auto address = [](const char* pointer) { return reinterpret_cast<uintptr_t>(pointer); };
  if (x == nullptr || y == nullptr || z == nullptr) return false;
  if ((((address(x) | address(y)) & (shortcut.input_size - 1U)) | (address(z) & (shortcut.z_size - 1U))) != 0)
    return false;
  if (start != 0) {
    x += constant_x ? 0 : start * shortcut.input_size;
    y += constant_y ? 0 : start * shortcut.input_size;
    z += start * shortcut.z_size;
  }

  // A kernel reads each group before it writes it, so z may start anywhere up to an input's start, and its
  // elements are never the wider. An input that starts before z must end before it.
  const uint64_t bytes = count * shortcut.input_size;
  const auto z_starts_inside = [&](const char* input) {
    return address(z) - address(input) - 1 < bytes - 1;  // A z at or before the input wraps to a huge number.
  };
  if (z_starts_inside(x) || z_starts_inside(y)) return false;
  if (!has_default_float_environment()) return false;

  if (shortcut.reversed) [[unlikely]] {
    std::swap(x, y);
    std::swap(constant_x, constant_y);
  }
  if (bytes >= kWorthAligning) {
    run_long_row(x, y, z, count, {constant_x, constant_y}, shortcut);
  } else {
    shortcut.kernel(x, y, z, count, {constant_x, constant_y}, kNoParams);
  }
  return true;
}

struct Contiguous {
  uint64_t length;  // 0 unless the array is small, non-empty and in C order
  DType type;
};

[[gnu::always_inline]] inline Contiguous as_contiguous(const int64_t* info, DType stated) {
  if (static_cast<uint64_t>(info[0]) > kMaxRank) return {};
  const int64_t rank = info[0];
  uint64_t length = 1;
  for (int64_t axis = rank; axis >= 1; --axis) {
    const auto extent = static_cast<uint64_t>(info[axis]);
    if (static_cast<uint64_t>(info[axis + rank]) != length && extent != 1) return {};
    length *= extent;
    if ((extent | length) >= kLongestShortcut) return {};
  }
  const int64_t flags = info[flags_index(info)];
  DType type = DType::None;
  return (flags & kEmptyBit) != 0 || read_type(flags, stated, kZ, type) ? Contiguous{}
                                                                        : Contiguous{length, type};
}

// Whether a shape info has the layout and the flags of z's, which is known to be valid.
[[gnu::always_inline]] inline bool is_like(const int64_t* info, const int64_t* z) {
  const int64_t rank = z[0];
  if (rank == 0 || info[0] != rank) return false;
  for (int64_t axis = 1; axis <= rank; ++axis) {
    if (info[axis] != z[axis] || info[axis + rank] != z[axis + rank]) return false;
  }
  return info[2 * rank + 1] == z[2 * rank + 1];
}

// `range` is null for all of z.
[[gnu::always_inline]] inline bool try_shortcut(OpId op, const Request& request, const Range* range) {
  const int64_t* const* info = request.shape_info;
  if (info[kX] == nullptr || info[kY] == nullptr || info[kZ] == nullptr) return false;
  const Contiguous z = as_contiguous(info[kZ], request.stated[kZ]);
  if (z.length == 0) return false;
  const auto input = [&](int i) __attribute__((always_inline)) {
    return request.stated[i] == request.stated[kZ] && is_like(info[i], info[kZ])
               ? z
               : as_contiguous(info[i], request.stated[i]);
  };
  const Contiguous x = input(kX);
  const Contiguous y = input(kY);
  if ((x.length != z.length && x.length != 1) || (y.length != z.length && y.length != 1)) return false;
  const auto [start, stop] = range != nullptr ? *range : Range{0, z.length};
  return start < stop && stop <= z.length &&
         try_row(op, {x.type, y.type, z.type}, request.data, x.length == 1, y.length == 1, start,
                 stop - start);
}

[[gnu::always_inline]] inline bool try_shortcut(OpId op, const StridedRequest& request, const Range* range) {
  const auto x_stride = static_cast<uint64_t>(request.stride[kX]);
  const auto y_stride = static_cast<uint64_t>(request.stride[kY]);
  const auto length = static_cast<uint64_t>(request.length);
  if ((x_stride | y_stride) > 1 || request.stride[kZ] != 1 || length > UINT32_MAX) return false;
  const auto [start, stop] = range != nullptr ? *range : Range{0, length};
  if (start >= stop || stop > length) return false;
  return try_row(op, {request.type[kX], request.type[kY], request.type[kZ]}, request.data, x_stride == 0,
                 y_stride == 0, start, stop - start);
}

}  // namespace dyad::detail::cpu
