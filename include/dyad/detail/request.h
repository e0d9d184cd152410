// A call as an interface hands it to the core, before any check.
#pragma once

#include <dyad/detail/typing.h>
#include <ops/params.h>

namespace dyad::detail {

// The extra_count of the legacy interface, whose extras are a bare pointer.
inline constexpr int kAsManyAsNeeded = 1 << 30;

struct Request {
  int family, op_num;
  const void* data[3];  // x, y, z
  const int64_t* shape_info[3];
  const void* extra;
  int extra_count;
  DType extra_type;
  DType stated[3];  // the types that the caller's template names, or None
};

// The flags of a RowKernel.
inline constexpr unsigned kConstantX = 1;  // x is one element, used throughout
inline constexpr unsigned kConstantY = 2;
inline constexpr unsigned kStreamZ = 4;  // z is 64-byte aligned and should bypass the caches

// Computes `count` adjacent elements of z on the CPU.
using RowKernel = void (*)(const void* x, const void* y, void* z, size_t count, unsigned flags,
                           const Params& params);

}  // namespace dyad::detail
