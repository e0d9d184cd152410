// A plan cut into tiles, one for each block of threads. The host makes it, or a kernel that was given
// device-resident shape infos does.
#pragma once

#include <loops/cuda/kernel_call.h>
#include <loops/cuda/tuning.h>
#include <loops/plan/plan.h>

namespace dyad::detail::gpu {

inline constexpr unsigned kConstantBytes = 128;  // a pack of any type, and what follows stays aligned
// A block covers a row in one pass, so each thread keeps to its columns.
inline constexpr int kMaxWidth = kThreads * kChunkBytes / sizeof(double);
inline constexpr int kMaxSharedBytes = kTileBytes + 2 * kMaxPaddingBytes;

DYAD_INLINE int ceil_log2(int64_t value) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(value - 1);
#else
  return value == 1 ? 0 : 64 - __builtin_clzll(static_cast<uint64_t>(value - 1));
#endif
}

// A step of a walk, with what it takes to divide a position by its extent in a multiplication (Granlund and
// Montgomery, 1994).
struct AxisWithDivisor {
  int64_t extent, stride;
  uint64_t multiplier;
  uint32_t shift;
};

DYAD_INLINE AxisWithDivisor with_divisor(Axis step) {
  __extension__ using UInt128 = unsigned __int128;
  const int shift = ceil_log2(step.extent);
  const auto extent = static_cast<uint64_t>(step.extent);
  const uint64_t excess = (uint64_t{1} << shift) - extent;
  uint64_t multiplier = 0;           // excess * 2^64 / extent + 1
  if (excess != 0 && shift <= 32) {  // a GPU is slow at 128 bits
    const uint64_t high = (excess << 32) / extent;
    multiplier = (high << 32) + (((excess << 32) - high * extent) << 32) / extent + 1;
  } else if (excess != 0) {
    multiplier = static_cast<uint64_t>((UInt128{excess} << 64) / extent) + 1;
  }
  return {step.extent, step.stride, multiplier, static_cast<uint32_t>(shift)};
}

// The same in 32-bit arithmetic, for numbers below 2^31.
struct ShortDivisor {
  uint32_t value, multiplier, shift;
};

DYAD_INLINE ShortDivisor short_divisor(const AxisWithDivisor& step) {
  return {static_cast<uint32_t>(step.extent), static_cast<uint32_t>(step.multiplier >> 32) + 1,
          step.shift < 31 ? step.shift : 31};
}

enum class LayoutClass : uint8_t {
  Dense,       // contiguous and aligned to a chunk
  Constant,    // one value
  Straight,    // anything else that is best moved in z's order
  Transposed,  // best moved with the tile's axes exchanged
};

struct OperandLayout {
  char* data;      // null for a constant that came by value
  uint64_t value;  // its bits
  uintptr_t end;   // the address after its last byte
  uint32_t shared_offset;
  uint16_t first_step;
  uint8_t rank, log2_size;
  DType type;
  LayoutClass layout;
  bool converts;  // between its type and the kernel's
};

// How the positions are cut into tiles of 2^log2_cells, a cell for each: runs of them, or if `tiled`,
// rectangles.
struct Tiling {
  int64_t length, tiles;
  ShortDivisor tiles_across, tiles_down;
  uint8_t log2_cells, log2_width;
  bool tiled;
  bool looks_ahead;  // a block prefetches a later tile of each dense input
};

struct Schedule : Tiling {
  OperandLayout port[kOperandCount];  // in the op's order
  KernelOp op;
  // Each input's is 0 for a constant, whose every pack is its first. A loop reads it here, which takes no
  // register.
  uint32_t cell_mask[2];
  uint32_t shared_bytes;
  uint8_t log2_result_size;  // before any conversion to z's type
  bool adapts;               // an input is transposed or converts
  bool has_aligned_tiles;    // every row of a whole rectangle is whole chunks, in each input but a constant
};

// Of the transposed inputs' elements.
struct TransposedSizes {
  int log2_largest = 0, log2_least = 3;

  DYAD_INLINE void add(const OperandLayout& input) {
    if (input.layout != LayoutClass::Transposed) return;
    log2_largest = larger(log2_largest, input.log2_size);
    log2_least = smaller(log2_least, input.log2_size);
  }
};

// Picks a tile as square as the plane allows. A plane that would leave it mostly empty is walked flat.
DYAD_INLINE bool choose_tile(const OperandAxes& z, TransposedSizes sizes, Tiling& tiling) {
  const int64_t columns = z.axis[0].extent;
  const int64_t rows = z.axis[1].extent;
  const int log2_cells = tiling.log2_cells;
  const int log2_chunk = ceil_log2(kChunkBytes);
  int log2_width = larger(log2_cells - ceil_log2(rows), (log2_cells + 1) / 2);
  log2_width = smaller(log2_width, log2_cells - log2_chunk + sizes.log2_least);
  log2_width = smaller(log2_width, ceil_log2(kMaxPaddingBytes) - sizes.log2_largest);
  log2_width = smaller(log2_width, larger(ceil_log2(columns), log2_chunk));
  log2_width = smaller(log2_width, ceil_log2(kMaxWidth));

  const int64_t across = ((columns - 1) >> log2_width) + 1;
  const int64_t down = ((rows - 1) >> (log2_cells - log2_width)) + 1;
  if ((across * down) << (log2_cells - kLog2LeastFill) > columns * rows) return false;
  tiling.log2_width = static_cast<uint8_t>(log2_width);
  tiling.tiles_across = short_divisor(with_divisor({across, 0}));
  tiling.tiles_down = short_divisor(with_divisor({down, 0}));
  tiling.tiles = across * down;
  for (int i = 2; i < z.rank; ++i) tiling.tiles *= z.axis[i].extent;
  return true;
}

DYAD_INLINE void cut_into_tiles(const OperandAxes& z, int64_t length, bool tiled, int log2_cells,
                                TransposedSizes sizes, Tiling& tiling) {
  tiling.length = length;
  tiling.log2_cells = static_cast<uint8_t>(log2_cells);
  tiling.looks_ahead = false;
  tiling.tiled = tiled && choose_tile(z, sizes, tiling);
  if (!tiling.tiled) tiling.tiles = ((length - 1) >> log2_cells) + 1;
}

template <int kMaxOperands>
DYAD_INLINE int step_count(const PlanOf<kMaxOperands>& plan) {
  int count = 0;
  for (int i = 0; i < plan.count(); ++i) count += plan.axes[i].rank;
  return count;
}

DYAD_INLINE LayoutClass layout_of(const OperandAxes& axes, const char* first, int size, bool tiled) {
  if (tiled && is_transposed(axes.axis[0].stride, axes.axis[1].stride)) return LayoutClass::Transposed;
  if (axes.rank == 1 && axes.axis[0].stride == size &&
      reinterpret_cast<uintptr_t>(first) % kChunkBytes == 0) {
    return LayoutClass::Dense;
  }
  for (int i = 0; i < axes.rank; ++i) {
    if (axes.axis[i].stride != 0) return LayoutClass::Straight;
  }
  return LayoutClass::Constant;
}

// Appends the walk's steps to those used.
DYAD_INLINE OperandLayout make_port(const OperandAxes& axes, char* data, DType type, bool tiled,
                                    AxisWithDivisor* steps, int& used_steps) {
  const auto first_step = static_cast<uint16_t>(used_steps);
  char* const first = data + axes.offset;
  uintptr_t end = reinterpret_cast<uintptr_t>(first) + size_of(type);
  for (int axis = 0; axis < axes.rank; ++axis) {
    const Axis step = axes.axis[axis];
    end += step.stride > 0 ? (step.extent - 1) * step.stride : 0;
    const bool divides = axis + 1 < axes.rank;
    steps[used_steps++] = divides ? with_divisor(step) : AxisWithDivisor{step.extent, step.stride, 0, 0};
  }
  return {first,
          0,
          end,
          0,
          first_step,
          static_cast<uint8_t>(axes.rank),
          static_cast<uint8_t>(log2_size_of(type)),
          type,
          layout_of(axes, first, size_of(type), tiled),
          false};
}

// Cuts the plan into tiles, given each operand's room in shared memory for one element.
DYAD_INLINE void choose_tiling(const Plan& plan, int bytes_per_cell, Schedule& schedule) {
  TransposedSizes sizes;
  sizes.add(schedule.port[kX]);
  sizes.add(schedule.port[kY]);
  int log2_cells = kLog2LeastCells;
  while (larger(bytes_per_cell, 2) << (log2_cells + 1) <= kTileBytes &&
         plan.length >> log2_cells > kEnoughTiles)
    ++log2_cells;
  if (plan.tiled) log2_cells = smaller(log2_cells, ceil_log2(kMaxTransposedBytes) - sizes.log2_largest);
  cut_into_tiles(plan.axes[kZ], plan.length, plan.tiled, log2_cells, sizes, schedule);
}

DYAD_INLINE bool has_aligned_tiles(const OperandAxes& axes, const OperandLayout& port, const Tiling& tiling) {
  if (!tiling.tiled || port.layout == LayoutClass::Constant) return tiling.tiled;
  const int along = port.layout == LayoutClass::Transposed ? 1 : 0;
  auto offsets = reinterpret_cast<intptr_t>(port.data);
  for (int i = 0; i < axes.rank; ++i) offsets |= i == along ? 0 : axes.axis[i].stride;
  return axes.axis[along].stride == 1 << port.log2_size && offsets % kChunkBytes == 0;
}

// `steps` has room for step_count(plan). No GPU has the memory for a z with too many tiles.
DYAD_INLINE Fault make_schedule(const KernelCall& call, const Plan& plan, Schedule& schedule,
                                AxisWithDivisor* steps) {
  int room[kOperandCount];
  int used_steps = 0;
  DYAD_UNROLL
  for (int i = 0; i < kOperandCount; ++i) {
    const KernelOperand& operand = call.operand[i];
    OperandLayout& port = schedule.port[i] = make_port(plan.axes[operand.given_as], operand.address(),
                                                       operand.type, plan.tiled, steps, used_steps);
    port.value = operand.data;
    port.converts = operand.converts;
    const bool is_constant = port.layout == LayoutClass::Constant && i != kZ;
    room[i] = is_constant ? 0 : 1 << larger(port.log2_size, operand.log2_size_in_op);
  }

  // Results that pass through shared memory replace an input there if they can.
  const auto can_host_z = [&](int input) {
    return call.operand[input].log2_size_in_op == call.operand[kZ].log2_size_in_op && room[input] >= room[kZ];
  };
  const int z_shares_buffer_with = can_host_z(kX) ? kX : can_host_z(kY) ? kY : kZ;
  choose_tiling(plan, room[kX] + room[kY] + (z_shares_buffer_with == kZ ? room[kZ] : 0), schedule);

  uint32_t used_bytes = 0;
  schedule.adapts = false;
  schedule.has_aligned_tiles = true;
  DYAD_UNROLL
  for (int i = kX; i <= kY; ++i) {
    OperandLayout& port = schedule.port[i];
    if (port.layout == LayoutClass::Transposed && !schedule.tiled) port.layout = LayoutClass::Straight;
    schedule.has_aligned_tiles =
        schedule.has_aligned_tiles && has_aligned_tiles(plan.axes[call.operand[i].given_as], port, schedule);
    schedule.cell_mask[i] = port.layout == LayoutClass::Constant ? 0 : ~0U;
    port.shared_offset = used_bytes;
    used_bytes += port.layout == LayoutClass::Constant
                      ? kConstantBytes
                      : static_cast<uint32_t>(room[i]) << schedule.log2_cells;
    if (port.layout == LayoutClass::Transposed) used_bytes += 1U << (schedule.log2_width + port.log2_size);
    schedule.adapts = schedule.adapts || port.converts || port.layout == LayoutClass::Transposed;
  }
  schedule.port[kZ].shared_offset =
      z_shares_buffer_with == kZ ? used_bytes : schedule.port[z_shares_buffer_with].shared_offset;
  schedule.shared_bytes =
      used_bytes + (z_shares_buffer_with == kZ ? static_cast<uint32_t>(room[kZ]) << schedule.log2_cells : 0);
  schedule.op = call.op;
  schedule.log2_result_size = call.operand[kZ].log2_size_in_op;
  return schedule.tiles > INT32_MAX ? fault(Cause::TooManyElements, kZ) : Fault{};
}

}  // namespace dyad::detail::gpu
