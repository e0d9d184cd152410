// A call on contiguous operands of one type goes straight to its kernel. The shortcut refuses nothing:
// whatever it does not recognise as plainly valid, it leaves to the checks.
#pragma once

#include <loops/plan/request.h>
#include <loops/plan/shape_info.h>

#include <array>
#include <bit>

#include "cpu/row_runner.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {

// No shortcut is longer, so lengths and their products cannot overflow.
inline constexpr uint64_t kLongestShortcut = uint64_t{1} << 31;

struct alignas(32) Shortcut {
  RowKernel kernel;   // This is null if the op takes extras or needs a conversion.
  float nanoseconds;  // for an element, roughly
  uint32_t long_row;  // From this length, aligning z or using threads may pay.
  uint8_t input_size, z_size;
  DType z;
  bool reversed;

  // Whether so many elements take only microseconds, and so never use threads.
  [[nodiscard]] bool is_brief(uint64_t count) const {
    return static_cast<float>(static_cast<int64_t>(count)) * nanoseconds < 2 * kLeastSliceNanoseconds;
  }
};

// This is indexed by op and input type, and is filled when the library loads. DType::None has a column that
// stays empty, and the next is for a float32 x with an int32 y, which a kernel such as Ldexp's takes as they
// are.
inline constexpr size_t kFloatWithIntegerColumn = kDTypeCount + 1;
using Shortcuts = std::array<std::array<Shortcut, std::bit_ceil(kFloatWithIntegerColumn + 1)>, kOpCount>;
[[gnu::visibility("hidden")]] extern const Shortcuts shortcuts;

[[gnu::always_inline]] inline const Shortcut& shortcut_for(OpId op, DType x, DType y) {
  const auto& of_op = shortcuts[static_cast<size_t>(op)];
  if (x == y) [[likely]]
    return of_op[static_cast<size_t>(x)];
  return of_op[x == DType::Float32 && y == DType::Int32 ? kFloatWithIntegerColumn : kDTypeCount];
}

// The checked operands of a kernel, in its own order.
struct Row {
  const char *x, *y;
  char* z;
  uint64_t count;
  RowMode mode;
};

// Aligns z, prefetches, and uses threads where those pay. It leaves a row that should bypass the caches.
bool try_long_row(const Shortcut& shortcut, const Row& row, Threads threads);

[[gnu::always_inline]] inline bool try_row(OpId op, Types types, const void* const (&data)[3],
                                           bool constant_x, bool constant_y, uint64_t start, uint64_t count,
                                           Threads threads = Threads::Pool) {
  const Shortcut& shortcut = shortcut_for(op, types.x, types.y);
  if (shortcut.kernel == nullptr || types.z != shortcut.z) return false;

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
  if (!has_default_float_environment()) return false;
  if (shortcut.reversed) [[unlikely]] {
    std::swap(x, y);
    std::swap(constant_x, constant_y);
  }
  // Each input must be z itself or lie apart from it, so that the elements can be computed in any order. A z
  // is never the wider, and one sum tests both of its ends, since a difference below zero wraps to a huge
  // one.
  const uint64_t bytes = count * shortcut.input_size;
  const auto is_safe = [&](const char* input, bool is_constant) __attribute__((always_inline)) {
    const uint64_t own = is_constant ? shortcut.input_size : bytes;
    return address(z) - address(input) + (bytes - 1) >= own + (bytes - 1) ||
           (input == z && own == count * shortcut.z_size);
  };
  if (!is_safe(x, constant_x) || !is_safe(y, constant_y)) return false;
  if (count >= shortcut.long_row)
    return try_long_row(shortcut, {x, y, z, count, {constant_x, constant_y}}, threads);
  shortcut.kernel(x, y, z, count, {constant_x, constant_y}, kNoParams);
  return true;
}

struct Contiguous {
  uint64_t length;  // 0 unless the array is non-empty, not huge, and without gaps in C order
  DType type;
};

[[gnu::always_inline]] inline Contiguous as_contiguous(const int64_t* info, DType stated) {
  if (static_cast<uint64_t>(info[0]) > kMaxRank) return {};
  const int64_t rank = info[0];
  uint64_t length = 1;
  for (int64_t axis = rank; axis > 0; --axis) {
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

inline Threads threads_for(const Range* range) { return range != nullptr ? Threads::Caller : Threads::Pool; }

// With a range, the call stays on its thread. A null one stands for all of z.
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
  const Types types{x.type, y.type, z.type};
  const auto [start, stop] = range != nullptr ? *range : Range{0, z.length};
  if ((x.length != z.length && x.length != 1) || (y.length != z.length && y.length != 1)) return false;
  return start < stop && stop <= z.length &&
         try_row(op, types, request.data, x.length == 1, y.length == 1, start, stop - start,
                 threads_for(range));
}

[[gnu::always_inline]] inline bool try_shortcut(OpId op, const StridedRequest& request, const Range* range) {
  const auto x_stride = static_cast<uint64_t>(request.stride[kX]);
  const auto y_stride = static_cast<uint64_t>(request.stride[kY]);
  const auto length = static_cast<uint64_t>(request.length);
  if ((x_stride | y_stride) > 1 || request.stride[kZ] != 1 || length > UINT32_MAX) return false;
  const auto [start, stop] = range != nullptr ? *range : Range{0, length};
  if (start >= stop || stop > length) return false;
  return try_row(op, {request.type[kX], request.type[kY], request.type[kZ]}, request.data, x_stride == 0,
                 y_stride == 0, start, stop - start, threads_for(range));
}

}  // namespace dyad::detail::cpu
