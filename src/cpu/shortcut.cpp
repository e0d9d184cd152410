#include "cpu/shortcut.h"

#include <loops/plan/overlap.h>

#include <algorithm>
#include <optional>

#include "cpu/blocks.h"
#include "cpu/op_runner.h"
#include "cpu/threads.h"

namespace dyad::detail::cpu {
namespace {

Shortcut find_shortcut(const Op& op, Types types) {
  Step step{};
  if (op.arity > 2 || op.extras.count > 0 || make_step(op, kX, kY, types, {}, step)) return {};
  const StepKernel kernel(step);
  if (std::ranges::any_of(kernel.stage, &Stage::convert)) return {};
  const double long_row = std::min(2 * kLeastSliceNanoseconds / kernel.nanoseconds,
                                   static_cast<double>(kWorthAligning) / size_of(types.x));
  return {.kernel = kernel.run,
          .copy = kernel.stage[kX].copy,
          .nanoseconds = static_cast<float>(kernel.nanoseconds),
          .long_row = static_cast<uint32_t>(long_row),
          .input_size = static_cast<uint8_t>(size_of(types.x)),
          .z_size = static_cast<uint8_t>(size_of(types.z)),
          .z = types.z,
          .reversed = op.kernel.reversed};
}

// Whether parts of the row can run in any order: each input is z itself, or lies apart from it.
bool has_independent_parts(const Shortcut& shortcut, const Row& row) {
  const auto is_safe = [&](const char* input, bool is_constant) {
    const int64_t distance = distance_between(row.z, input);
    if (distance == 0) return !is_constant && shortcut.input_size == shortcut.z_size;
    return distance > 0
               ? static_cast<uint64_t>(distance) >= row.count * shortcut.z_size
               : -static_cast<uint64_t>(distance) >= (is_constant ? 1 : row.count) * shortcut.input_size;
  };
  return is_safe(row.x, row.mode.constant_x) && is_safe(row.y, row.mode.constant_y);
}

// An input's elements are those of a run of z's axes. It repeats as a whole for each index of the axes before
// them, and each element repeats for each index of those after.
struct Repeats {
  int64_t outer = 1, length = 1, inner = 1;
};

std::optional<Repeats> find_repeats(const int64_t* input, const int64_t* z) {
  const int64_t missing_axes = z[0] - input[0];
  if (missing_axes < 0) return std::nullopt;
  Repeats repeats;
  for (int64_t axis = 1; axis <= z[0]; ++axis) {
    const int64_t extent = axis > missing_axes ? input[axis - missing_axes] : 1;
    if (extent == 1) {
      (repeats.length == 1 ? repeats.outer : repeats.inner) *= z[axis];
    } else if (extent == z[axis] && repeats.inner == 1) {
      repeats.length *= extent;
    } else {
      return std::nullopt;
    }
  }
  return repeats;
}

}  // namespace

bool try_long_row(const Shortcut& shortcut, const Row& row, Threads threads) {
  const int inputs = (row.mode.constant_x ? 0 : 1) + (row.mode.constant_y ? 0 : 1);
  const auto count = static_cast<double>(row.count);
  const double bytes = count * (inputs * shortcut.input_size + shortcut.z_size);
  if (is_worth_streaming(bytes) || !has_independent_parts(shortcut, row)) return false;

  const bool prefetches = is_worth_prefetching(bytes);
  const auto run_part = [&shortcut, row, prefetches](int64_t first, int64_t length) {
    RowMode mode = row.mode;
    if (prefetches) mode.x_ahead = mode.y_ahead = kPrefetchDistance / kCacheLine;
    const auto run = [&](int64_t start, int64_t stop) {
      shortcut.kernel(row.x + (mode.constant_x ? 0 : start * shortcut.input_size),
                      row.y + (mode.constant_y ? 0 : start * shortcut.input_size),
                      row.z + start * shortcut.z_size, static_cast<size_t>(stop - start), mode, kNoParams);
    };
    const int64_t head =
        std::min(length, bytes_to_line(row.z + first * shortcut.z_size) >> std::countr_zero(shortcut.z_size));
    if (head != 0) run(first, first + head);
    if (head != length) run(first + head, first + length);
  };
  if (threads == Threads::Caller || shortcut.is_brief(row.count)) {
    run_part(0, static_cast<int64_t>(row.count));
  } else {
    share_work(static_cast<int64_t>(row.count), kCacheLine, count * shortcut.nanoseconds, run_part);
  }
  return true;
}

// The input is written out in full, which takes less time than a plan would.
bool try_broadcast(OpId op, const Request& request, Types types, int broadcast, uint64_t length) {
  const Shortcut& shortcut = shortcut_for(op, types.x, types.y);
  const int64_t size = shortcut.input_size;
  char* const input = static_cast<char*>(const_cast<void*>(request.data[broadcast]));
  if (shortcut.kernel == nullptr || length * size > kBlockBytes || check_pointer(input, types.x, broadcast))
    return false;
  const std::optional<Repeats> repeats = find_repeats(request.shape_info[broadcast], request.shape_info[kZ]);
  if (!repeats || (repeats->outer > 1 && repeats->inner > 1)) return false;

  alignas(kCacheLine) char in_full[kBlockBytes];
  const auto [outer, own, inner] = *repeats;
  if (inner > 1) {
    shortcut.copy(packed(in_full, size, inner), {input, 0, size}, inner, own, false);
  } else {
    shortcut.copy(packed(in_full, size, own), {input, size, 0}, own, outer, false);
  }
  const void* data[] = {request.data[kX], request.data[kY], request.data[kZ]};
  data[broadcast] = in_full;
  return try_row(op, types, data, false, false, 0, length, Threads::Caller);
}

bool try_fortran_order(OpId op, const Request& request, const Range* range) {
  const int64_t* const* info = request.shape_info;
  const Contiguous z = as_contiguous(info[kZ], request.stated[kZ], 'f');
  if (z.length == 0 || (range != nullptr && (range->start != 0 || range->stop != z.length))) return false;
  Contiguous inputs[2];
  for (const int i : {kX, kY}) {
    inputs[i] = as_contiguous(info[i], request.stated[i], 'f');
    const bool has_shape_of_z =
        info[i][0] == info[kZ][0] && std::equal(info[i] + 1, info[i] + 1 + info[i][0], info[kZ] + 1);
    if (inputs[i].length != 1 && (inputs[i].length != z.length || !has_shape_of_z)) return false;
  }
  return try_row(op, {inputs[kX].type, inputs[kY].type, z.type}, request.data, inputs[kX].length == 1,
                 inputs[kY].length == 1, 0, z.length, threads_for(range));
}

// Before this runs the table is all zero, so an earlier call just takes the long way.
const Shortcuts shortcuts = []() noexcept {
  Shortcuts table{};
  for (const Op& op : kCatalogue) {
    auto& of_op = table[static_cast<size_t>(op.id)];
    for (size_t type = 0; type < kDTypeCount; ++type)
      of_op[type] = find_shortcut(op, uniform_types(op.family, static_cast<DType>(type)));
    of_op[kFloatWithIntegerColumn] = find_shortcut(op, {DType::Float32, DType::Int32, DType::Float32});
  }
  return table;
}();

}  // namespace dyad::detail::cpu
