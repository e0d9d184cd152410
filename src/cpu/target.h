// The code of one instruction set. src/cpu/kernels is compiled once for each.
#pragma once

#include <loops/plan/fault.h>
#include <loops/row_kernel.h>
#include <ops/traits.h>

#include "cpu/elements.h"
#include "cpu/tuning.h"

namespace dyad::detail::cpu {

DYAD_INLINE int64_t bytes_to_line(const void* address) {
  return static_cast<int64_t>(-reinterpret_cast<uintptr_t>(address) % kCacheLine);
}

inline constexpr Params kNoParams{};

// Evenly spaced rows of x, y and z. The pitches count bytes, and the length elements.
struct Rows {
  char* data[kOperandCount];
  int64_t pitch[kOperandCount];
  int64_t length, count;

  [[nodiscard]] DYAD_INLINE char* start_of(int64_t row, int operand) const {
    return data[operand] + row * pitch[operand];
  }
};

// Does what a RowKernel would for each row. A row has kShortestDirectRowBytes at least, and one input varies
// along it.
using RowsKernel = void (*)(const Rows& rows, RowMode mode);

// A kernel, and the types that it loads and stores. Each is the operand's own or the compute type.
struct Kernel {
  RowKernel run;
  Types stored;
  RowsKernel run_short_rows = nullptr;  // Only some kernels have this.
};

// Elements at data + column * column_stride + row * row_stride, in bytes.
struct Block {
  char* data;
  int64_t column_stride, row_stride;
};

DYAD_INLINE Block flipped(Block block) { return {block.data, block.row_stride, block.column_stride}; }

// Copies between blocks that do not overlap. With `stream`, whole lines may bypass the caches.
using BlockCopy = void (*)(Block to, Block from, int64_t columns, int64_t rows, bool stream);

struct Reducer;

struct Target {
  const char* name;
  Kernel (*find_kernel)(OpId kernel, DType compute, Types types);
  RowKernel (*find_converter)(DType to, DType from);  // converts its y into its z
  BlockCopy (*find_copy)(int element_size);
  SelectKernel (*find_select)(int element_size);
  Reducer (*find_reducer)(OpId op, DType type);
};

// The best that this CPU has and DYAD_CPU_TARGET allows.
const Target& target();

// Declares what each build of src/cpu/kernels defines.
#define DYAD_DECLARE_TARGET(name)                              \
  namespace name {                                             \
  Kernel find_kernel(OpId kernel, DType compute, Types types); \
  RowKernel find_converter(DType to, DType from);              \
  BlockCopy find_copy(int element_size);                       \
  SelectKernel find_select(int element_size);                  \
  Reducer find_reducer(OpId op, DType type);                   \
  }
DYAD_DECLARE_TARGET(avx512)
DYAD_DECLARE_TARGET(avx2)
DYAD_DECLARE_TARGET(neon)
DYAD_DECLARE_TARGET(baseline)
#undef DYAD_DECLARE_TARGET

}  // namespace dyad::detail::cpu
