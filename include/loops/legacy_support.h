// The few names that libnd4j's headers bring along for a caller's own code.
#pragma once

#include <loops/legacy_ops.h>
#include <loops/plan/shape_info.h>

#ifndef SD_HOST
#ifdef __CUDACC__
#define SD_HOST __host__
#define SD_DEVICE __device__
#else
#define SD_HOST
#define SD_DEVICE
#endif
#endif
#ifndef SD_HOST_DEVICE
#define SD_HOST_DEVICE SD_HOST SD_DEVICE
#endif
#ifndef SD_INLINE
#define SD_INLINE inline
#endif
#ifndef SD_OP_DEF
#define SD_OP_DEF SD_INLINE SD_HOST_DEVICE
#endif

#ifndef DYAD_NO_GLOBAL_NAMES
// This is a namespace in libnd4j. As a struct it can stand beside a caller's own variable or function named
// shape.
struct shape {
  DYAD_INLINE static int rank(const sd::LongType* info) { return static_cast<int>(info[0]); }
  DYAD_INLINE static sd::LongType* shapeOf(const sd::LongType* info) {
    return const_cast<sd::LongType*>(info + 1);
  }
  DYAD_INLINE static sd::LongType* stride(const sd::LongType* info) { return shapeOf(info) + rank(info); }

  DYAD_INLINE static sd::LongType length(const sd::LongType* info) {
    const auto* words = reinterpret_cast<const int64_t*>(info);
    sd::LongType count = (info[dyad::detail::flags_index(words)] & dyad::detail::kEmptyBit) != 0 ? 0 : 1;
    for (int axis = 0; axis < rank(info); ++axis) count *= shapeOf(info)[axis];
    return count;
  }
};
#endif
