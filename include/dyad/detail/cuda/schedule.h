// A plan cut into tiles, one for each block of threads. The host makes it, or a kernel that was given
// device-resident shape infos does.
#pragma once

#include <dyad/detail/plan.h>

namespace dyad::detail::gpu {

inline constexpr unsigned kThreads = 256;
inline constexpr unsigned kChunkBytes = 16;      // the widest access
inline constexpr unsigned kMaxPack = 8;          // the most elements that a thread computes at once
inline constexpr unsigned kConstantBytes = 128;  // a pack of any type, and what follows stays aligned

// Tiles are as large as this allows: they are the bytes in flight that hide memory's latency.
inline constexpr int kTileBytes = kThreads * 144;
// A crossed tile is transposed in registers, and padded against bank conflicts.
inline constexpr int kMaxCrossedBytes = kThreads * 64;
inline constexpr int kMaxPaddingBytes = 1024;
// A block covers a row in one pass, so each thread keeps to its columns.
inline constexpr int kMaxWidth = kThreads * kChunkBytes / sizeof(double);
inline constexpr int kMaxSharedBytes = kTileBytes + 2 * kMaxPaddingBytes;
inline constexpr unsigned kTilesAhead = 64;  // of a block that looks ahead

DYAD_INLINE int ceil_log2(int64_t value) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(value - 1);
#else
  return value == 1 ? 0 : 64 - __builtin_clzll(static_cast<uint64_t>(value - 1));
#endif
}

// A step of a walk, with what it takes to divide a position by its extent in a multiplication (Granlund and
// Montgomery, 1994).
struct FastStep {
  int64_t extent, stride;
  uint64_t multiplier;
  uint32_t shift;
};

DYAD_INLINE FastStep fast_step(Step step) {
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

DYAD_INLINE ShortDivisor short_divisor(const FastStep& step) {
  return {static_cast<uint32_t>(step.extent), static_cast<uint32_t>(step.multiplier >> 32) + 1,
          step.shift < 31 ? step.shift : 31};
}

enum class Layout : uint8_t {
  Dense,     // contiguous and aligned to a chunk
  Constant,  // one value
  Straight,  // anything else that is best moved in z's order
  Crossed,   // best moved with the tile's axes exchanged
};

struct Port {
  char* data;      // null for a constant that came by value
  uint64_t value;  // its bits
  uintptr_t end;   // the address after its last byte
  uint32_t shared_offset;
  uint16_t first_step;
  uint8_t rank, log2_size;
  DType type;
  Layout layout;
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
  Port port[kOperandCount];  // in the kernel's order
  Params params;
  uint32_t shared_bytes;
  bool adapts;             // an input is crossed or converts
  bool has_aligned_tiles;  // in each input that is not a constant, every row of a whole rectangle is whole
                           // chunks
  OpId kernel;
  DType compute;
};

// The type that a table op's kernel reads: a short float if it has a kernel for that, else the compute type.
DYAD_INLINE constexpr DType kernel_type(Op op, Types types, DType compute) {
  const bool is_uniform =
      (types.x == types.y || op.rule == Rule::Copy) && types.z == uniform_types(op.family, types.y).z;
  return is_uniform && is_short_float(types.y) && has_short_float_kernels(op.rule) ? types.y : compute;
}

// Of the crossed inputs' elements.
struct CrossedSizes {
  int log2_largest = 0, log2_least = 3;

  DYAD_INLINE void add(const Port& input) {
    if (input.layout != Layout::Crossed) return;
    log2_largest = larger(log2_largest, input.log2_size);
    log2_least = smaller(log2_least, input.log2_size);
  }
};

// Picks a tile as square as the plane allows. A plane that would leave it mostly empty is walked flat.
DYAD_INLINE bool choose_tile(const Walk& z, CrossedSizes sizes, Tiling& tiling) {
  const int64_t columns = z.step[0].extent;
  const int64_t rows = z.step[1].extent;
  const int log2_cells = tiling.log2_cells;
  const int log2_chunk = ceil_log2(kChunkBytes);
  int log2_width = larger(log2_cells - ceil_log2(rows), (log2_cells + 1) / 2);
  log2_width = smaller(log2_width, log2_cells - log2_chunk + sizes.log2_least);
  log2_width = smaller(log2_width, ceil_log2(kMaxPaddingBytes) - sizes.log2_largest);
  log2_width = smaller(log2_width, larger(ceil_log2(columns), log2_chunk));
  log2_width = smaller(log2_width, ceil_log2(kMaxWidth));

  const int64_t across = ((columns - 1) >> log2_width) + 1;
  const int64_t down = ((rows - 1) >> (log2_cells - log2_width)) + 1;
  constexpr int kLog2LeastFill = 2;
  if ((across * down) << (log2_cells - kLog2LeastFill) > columns * rows) return false;
  tiling.log2_width = static_cast<uint8_t>(log2_width);
  tiling.tiles_across = short_divisor(fast_step({across, 0}));
  tiling.tiles_down = short_divisor(fast_step({down, 0}));
  tiling.tiles = across * down;
  for (int i = 2; i < z.rank; ++i) tiling.tiles *= z.step[i].extent;
  return true;
}

DYAD_INLINE void cut_into_tiles(const Walk& z, int64_t length, bool tiled, int log2_cells, CrossedSizes sizes,
                                Tiling& tiling) {
  tiling.length = length;
  tiling.log2_cells = static_cast<uint8_t>(log2_cells);
  tiling.looks_ahead = false;
  tiling.tiled = tiled && choose_tile(z, sizes, tiling);
  if (!tiling.tiled) tiling.tiles = ((length - 1) >> log2_cells) + 1;
}

template <int kRoom>
DYAD_INLINE int step_count(const PlanOf<kRoom>& plan) {
  int count = 0;
  for (int i = 0; i < plan.count(); ++i) count += plan.walk[i].rank;
  return count;
}

DYAD_INLINE Layout layout_of(const Walk& walk, int size, bool tiled) {
  if (tiled && is_crossed(walk.step[0].stride, walk.step[1].stride)) return Layout::Crossed;
  if (walk.rank == 1 && walk.step[0].stride == size &&
      reinterpret_cast<uintptr_t>(walk.data) % kChunkBytes == 0) {
    return Layout::Dense;
  }
  for (int i = 0; i < walk.rank; ++i) {
    if (walk.step[i].stride != 0) return Layout::Straight;
  }
  return Layout::Constant;
}

// Appends the walk's steps to those used.
DYAD_INLINE Port make_port(const Walk& walk, DType type, bool tiled, FastStep* steps, int& used_steps) {
  const auto first_step = static_cast<uint16_t>(used_steps);
  uintptr_t end = reinterpret_cast<uintptr_t>(walk.data) + size_of(type);
  for (int axis = 0; axis < walk.rank; ++axis) {
    const Step step = walk.step[axis];
    end += step.stride > 0 ? (step.extent - 1) * step.stride : 0;
    const bool divides = axis + 1 < walk.rank;
    steps[used_steps++] = divides ? fast_step(step) : FastStep{step.extent, step.stride, 0, 0};
  }
  return {walk.data,
          0,
          end,
          0,
          first_step,
          static_cast<uint8_t>(walk.rank),
          static_cast<uint8_t>(log2_size_of(type)),
          type,
          layout_of(walk, size_of(type), tiled),
          false};
}

// Cuts the plan into tiles, given each operand's room in shared memory for one element.
DYAD_INLINE void choose_tiling(const Plan& plan, int bytes_per_cell, Schedule& schedule) {
  CrossedSizes sizes;
  sizes.add(schedule.port[kX]);
  sizes.add(schedule.port[kY]);
  // A short array gets smaller tiles, to spread over more of the GPU.
  constexpr int64_t kEnoughTiles = 1024;
  int log2_cells = ceil_log2(4 * kThreads);
  while (larger(bytes_per_cell, 2) << (log2_cells + 1) <= kTileBytes &&
         plan.length >> log2_cells > kEnoughTiles)
    ++log2_cells;
  if (plan.tiled) log2_cells = smaller(log2_cells, ceil_log2(kMaxCrossedBytes) - sizes.log2_largest);
  cut_into_tiles(plan.walk[kZ], plan.length, plan.tiled, log2_cells, sizes, schedule);
}

DYAD_INLINE bool has_aligned_tiles(const Walk& walk, const Port& port, const Tiling& tiling) {
  if (!tiling.tiled || port.layout == Layout::Constant) return tiling.tiled;
  const int along = port.layout == Layout::Crossed ? 1 : 0;
  auto offsets = reinterpret_cast<intptr_t>(walk.data);
  for (int i = 0; i < walk.rank; ++i) offsets |= i == along ? 0 : walk.step[i].stride;
  return walk.step[along].stride == 1 << port.log2_size && offsets % kChunkBytes == 0;
}

// `steps` has room for step_count(plan). No GPU has the memory for a z with too many tiles.
DYAD_INLINE Fault make_schedule(const Call& call, const Plan& plan, Schedule& schedule, FastStep* steps) {
  const DType read = kernel_type(call.op, call.types(), call.compute);
  int room[kOperandCount];
  int kernel_size[kOperandCount];
  int used_steps = 0;
  DYAD_UNROLL
  for (int i = 0; i < kOperandCount; ++i) {
    const Walk& walk = plan.walk[i];
    const DType type = call.array[walk.data == nullptr ? kY : call.operand_at(i)].type;
    const bool as_stored = call.op.rule == Rule::Custom || (i == kZ && call.op.family == Family::Bool);
    Port& port = schedule.port[i] = make_port(walk, type, plan.tiled, steps, used_steps);
    port.converts = !as_stored && !share_bits(type, read);
    kernel_size[i] = size_of(as_stored ? type : read);
    room[i] = port.layout == Layout::Constant && i != kZ ? 0 : larger(size_of(type), kernel_size[i]);
  }

  // Results that pass through shared memory replace an input there if they can.
  const auto can_host_z = [&](int input) {
    return kernel_size[input] == kernel_size[kZ] && room[input] >= room[kZ];
  };
  const int host = can_host_z(kX) ? kX : can_host_z(kY) ? kY : kZ;
  choose_tiling(plan, room[kX] + room[kY] + (host == kZ ? room[kZ] : 0), schedule);

  uint32_t used_bytes = 0;
  schedule.adapts = false;
  schedule.has_aligned_tiles = true;
  DYAD_UNROLL
  for (int i = kX; i <= kY; ++i) {
    Port& port = schedule.port[i];
    if (port.layout == Layout::Crossed && !schedule.tiled) port.layout = Layout::Straight;
    schedule.has_aligned_tiles =
        schedule.has_aligned_tiles && has_aligned_tiles(plan.walk[i], port, schedule);
    port.shared_offset = used_bytes;
    used_bytes += port.layout == Layout::Constant ? kConstantBytes
                                                  : static_cast<uint32_t>(room[i]) << schedule.log2_cells;
    if (port.layout == Layout::Crossed) used_bytes += 1U << (schedule.log2_width + port.log2_size);
    schedule.adapts = schedule.adapts || port.converts || port.layout == Layout::Crossed;
  }
  schedule.port[kZ].shared_offset = host == kZ ? used_bytes : schedule.port[host].shared_offset;
  schedule.shared_bytes =
      used_bytes + (host == kZ ? static_cast<uint32_t>(room[kZ]) << schedule.log2_cells : 0);
  schedule.params = call.params;
  schedule.kernel = call.op.kernel;
  schedule.compute = call.compute;
  return schedule.tiles > INT32_MAX ? fault(Cause::TooManyElements, kZ) : Fault{};
}

}  // namespace dyad::detail::gpu
