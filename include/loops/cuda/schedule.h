// A plan cut into tiles, one for each block of threads. The host makes it, or a kernel that was given
// device-resident shape infos does.
#pragma once

#include <loops/cuda/divisor.h>
#include <loops/cuda/kernel_call.h>
#include <loops/plan/plan.h>

namespace dyad::detail::gpu {

inline constexpr unsigned kConstantBytes = 128;  // a pack of any type, and what follows stays aligned
// A block covers a row in one pass, so each thread keeps to its columns.
inline constexpr int kMaxWidth = kThreads * kChunkBytes / sizeof(double);
inline constexpr int kMaxSharedBytes = kTileBytes + 2 * kMaxPaddingBytes;

inline constexpr int64_t kMaxTiles = 1 << 30;  // for a Divisor of 32 bits

// A step of a walk. The last needs no divisor.
struct AxisWithDivisor : Axis {
  Divisor<uint64_t> divisor;
};

struct Port : KernelOperand {
  uintptr_t end;  // the address after its last byte
  uint32_t shared_offset;
  uint16_t first_step, rank;
};

// The tiles along one axis of a rectangular tiling.
struct TileCount {
  uint32_t value;
  Divisor<uint32_t> divisor;

  DYAD_INLINE static TileCount of(int64_t count) {
    return {static_cast<uint32_t>(count), Divisor<uint32_t>::of(larger(static_cast<int>(count), 2))};
  }
  DYAD_INLINE friend uint32_t operator/(uint32_t index, TileCount count) {
    return count.value == 1 ? index : index / count.divisor;
  }
};

// How the positions are cut into tiles of 2^log2_cells, a cell for each: runs of them, or if `tiled`,
// rectangles.
struct Tiling {
  int64_t length, tiles;
  TileCount tiles_across, tiles_down;
  uint8_t log2_cells, log2_width;
  bool tiled;
};

struct Schedule : Tiling {
  Port port[kOperandCount];  // in the op's order
  KernelOp op;
  // Each input's is 0 for a constant, whose every pack is its first. A loop reads it here, which takes no
  // register.
  uint32_t cell_mask[2];
  uint32_t shared_bytes;
  bool adapts;             // an input is transposed or converts
  bool has_aligned_tiles;  // every row of a whole rectangle is whole chunks, in each input but a constant
};

// Picks a tile as square as the plane allows. A plane that would leave it mostly empty is walked flat. The
// sizes are those of the transposed inputs' elements.
DYAD_INLINE bool choose_tile(const OperandAxes& z, int log2_least, int log2_largest, Tiling& tiling) {
  const int64_t columns = z.axis[0].extent;
  const int64_t rows = z.axis[1].extent;
  const int log2_cells = tiling.log2_cells;
  const int log2_chunk = ceil_log2(kChunkBytes);
  int log2_width = larger(log2_cells - ceil_log2(rows), (log2_cells + 1) / 2);
  log2_width = smaller(log2_width, log2_cells - log2_chunk + log2_least);
  log2_width = smaller(log2_width, ceil_log2(kMaxPaddingBytes) - log2_largest);
  log2_width = smaller(log2_width, larger(ceil_log2(columns), log2_chunk));
  log2_width = smaller(log2_width, ceil_log2(kMaxWidth));

  const int64_t across = ((columns - 1) >> log2_width) + 1;
  const int64_t down = ((rows - 1) >> (log2_cells - log2_width)) + 1;
  if ((across * down) << (log2_cells - kLog2LeastFill) > columns * rows) return false;
  tiling.log2_width = static_cast<uint8_t>(log2_width);
  tiling.tiles_across = TileCount::of(across);
  tiling.tiles_down = TileCount::of(down);
  tiling.tiles = across * down;
  for (int i = 2; i < z.rank; ++i) tiling.tiles *= z.axis[i].extent;
  return true;
}

DYAD_INLINE Access tile_access_for(const KernelOperand& operand, const OperandAxes& axes, bool tiled) {
  if (operand.access == Access::ByValue) return Access::ByValue;
  if (tiled && is_transposed(axes.axis[0].stride, axes.axis[1].stride)) return Access::Transposed;
  if (axes.rank == 1 && axes.axis[0].stride == 1 << operand.log2_size && operand.data % kChunkBytes == 0)
    return operand.access;
  for (int i = 0; i < axes.rank; ++i) {
    if (axes.axis[i].stride != 0) return Access::Strided;
  }
  return Access::Repeated;
}

// Appends the walk's steps to those used.
DYAD_INLINE Port make_port(KernelOperand operand, const Plan& plan, AxisWithDivisor* steps, int& used_steps) {
  const OperandAxes& axes = plan.axes[operand.given_as];
  operand.data += axes.offset;
  operand.access = tile_access_for(operand, axes, plan.tiled);
  Port port{operand, operand.data + (1U << operand.log2_size), 0, static_cast<uint16_t>(used_steps),
            static_cast<uint16_t>(axes.rank)};
  for (int axis = 0; axis < axes.rank; ++axis) {
    const Axis step = axes.axis[axis];
    port.end += step.stride > 0 ? (step.extent - 1) * step.stride : 0;
    steps[used_steps++] = {step,
                           axis + 1 < axes.rank ? Divisor<uint64_t>::of(step.extent) : Divisor<uint64_t>{}};
  }
  return port;
}

// Cuts the plan into tiles, given each operand's room in shared memory for one element.
DYAD_INLINE void choose_tiling(const Plan& plan, int bytes_per_cell, Schedule& schedule) {
  const auto size_if_transposed = [&](int input, int otherwise) {
    return schedule.port[input].access == Access::Transposed ? int{schedule.port[input].log2_size}
                                                             : otherwise;
  };
  const int log2_least = smaller(size_if_transposed(kX, 3), size_if_transposed(kY, 3));
  const int log2_largest = larger(size_if_transposed(kX, 0), size_if_transposed(kY, 0));
  int log2_cells = kLog2LeastCells;
  while (larger(bytes_per_cell, 2) << (log2_cells + 1) <= kTileBytes &&
         plan.length >> log2_cells > kEnoughTiles)
    ++log2_cells;
  if (plan.tiled) log2_cells = smaller(log2_cells, ceil_log2(kMaxTransposedBytes) - log2_largest);
  schedule.length = plan.length;
  schedule.log2_cells = static_cast<uint8_t>(log2_cells);
  schedule.tiled = plan.tiled && choose_tile(plan.axes[kZ], log2_least, log2_largest, schedule);
  if (!schedule.tiled) schedule.tiles = ((plan.length - 1) >> log2_cells) + 1;
}

DYAD_INLINE bool has_aligned_tiles(const OperandAxes& axes, const Port& port, const Tiling& tiling) {
  if (!tiling.tiled || port.is_constant()) return tiling.tiled;
  const int along = port.access == Access::Transposed ? 1 : 0;
  auto offsets = static_cast<int64_t>(port.data);
  for (int i = 0; i < axes.rank; ++i) offsets |= i == along ? 0 : axes.axis[i].stride;
  return axes.axis[along].stride == 1 << port.log2_size && offsets % kChunkBytes == 0;
}

// `steps` has room for the axes of all operands. No GPU has the memory for a z with too many tiles.
DYAD_INLINE Fault make_schedule(const KernelCall& call, const Plan& plan, Schedule& schedule,
                                AxisWithDivisor* steps) {
  int room[kOperandCount];
  int used_steps = 0;
  DYAD_UNROLL
  for (int i = 0; i < kOperandCount; ++i) {
    const Port& port = schedule.port[i] = make_port(call.operand[i], plan, steps, used_steps);
    room[i] = port.is_constant() && i != kZ ? 0 : 1 << larger(port.log2_size, port.log2_size_in_op);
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
    Port& port = schedule.port[i];
    if (port.access == Access::Transposed && !schedule.tiled) port.access = Access::Strided;
    schedule.has_aligned_tiles =
        schedule.has_aligned_tiles && has_aligned_tiles(plan.axes[port.given_as], port, schedule);
    schedule.cell_mask[i] = port.is_constant() ? 0 : ~0U;
    port.shared_offset = used_bytes;
    used_bytes += port.is_constant() ? kConstantBytes : static_cast<uint32_t>(room[i]) << schedule.log2_cells;
    if (port.access == Access::Transposed) used_bytes += 1U << (schedule.log2_width + port.log2_size);
    schedule.adapts = schedule.adapts || port.converts() || port.access == Access::Transposed;
  }
  schedule.port[kZ].shared_offset =
      z_shares_buffer_with == kZ ? used_bytes : schedule.port[z_shares_buffer_with].shared_offset;
  schedule.shared_bytes =
      used_bytes + (z_shares_buffer_with == kZ ? static_cast<uint32_t>(room[kZ]) << schedule.log2_cells : 0);
  schedule.op = call.op;
  return schedule.tiles > kMaxTiles ? fault(Cause::TooManyElements, kZ) : Fault{};
}

}  // namespace dyad::detail::gpu
