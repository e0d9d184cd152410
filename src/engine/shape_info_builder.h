// Writes shape-info buffers.
#pragma once

#include <loops/plan/shape_info.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/errors.h"

namespace dyad::detail {

using ShapeInfo = std::array<int64_t, kMaxShapeInfoWords>;
using Dims = std::array<int64_t, kMaxRank>;

inline std::span<const int64_t> extents_of(const ShapeRef& array) {
  return {array.extents, static_cast<size_t>(array.rank)};
}

inline Layout layout_of(const ShapeRef& array) {
  return {array.type,   extents_of(array), {array.strides, extents_of(array).size()},
          array.length, array.low,         array.high};
}

// This is the length of a shape info that make_shape_info wrote.
inline size_t word_count(const int64_t* info) { return 2 * static_cast<size_t>(info[0]) + 4; }

// The strides of a contiguous array of order 'c' or 'f'.
inline Dims dense_strides(std::span<const int64_t> extents, char order = 'c') {
  Dims strides{};
  uint64_t stride = 1;  // It may wrap, since the checks refuse such extents later.
  for (size_t i = 0; i < extents.size(); ++i) {
    const size_t axis = order == 'c' ? extents.size() - 1 - i : i;
    strides[axis] = static_cast<int64_t>(stride);
    stride *= static_cast<uint64_t>(extents[axis]);
  }
  return strides;
}

inline bool is_dense(Extents extents, const int64_t* strides, char order) {
  uint64_t stride = 1;
  for (size_t i = 0; i < extents.size(); ++i) {
    const size_t axis = order == 'c' ? extents.size() - 1 - i : i;
    if (extents[axis] != 1 && static_cast<uint64_t>(strides[axis]) != stride) return false;
    stride *= static_cast<uint64_t>(extents[axis]);
  }
  return true;
}

// Writes only the words that the rank needs. Clearing the others would take longer than that.
inline void write_shape_info(DType type, Extents extents, const int64_t* strides, ShapeInfo& info) {
  const size_t rank = extents.size();
  DYAD_ASSERT(rank <= kMaxRank);
  const bool c_order = is_dense(extents, strides, 'c');
  const bool f_order = !c_order && is_dense(extents, strides, 'f');
  info[0] = static_cast<int64_t>(rank);
  int64_t* word = std::copy_n(strides, rank, std::copy(extents.begin(), extents.end(), &info[1]));
  word[0] = shape_info_bits(type) | (std::ranges::count(extents, 0) > 0 ? kEmptyBit : 0);
  word[1] = c_order || f_order ? 1 : 0;
  word[2] = f_order ? 'f' : 'c';
}

inline ShapeInfo make_shape_info(DType type, Extents extents, const int64_t* strides) {
  ShapeInfo info{};
  write_shape_info(type, extents, strides, info);
  return info;
}

inline ShapeInfo make_shape_info(DType type, std::span<const int64_t> extents, char order = 'c') {
  return make_shape_info(type, extents, dense_strides(extents, order).data());
}

// Reads a shape info, or throws a dyad::Error that calls the array by this name.
inline ShapeRef read_shape(const int64_t* shape_info, DType stated, const char* name) {
  ShapeRef shape{};
  if (const Fault bad = read_shape_info(shape_info, stated, kX, shape))
    refuse(describe(bad, name), cause_of(bad));
  return shape;
}

inline void require_rank(int64_t rank) {
  if (rank < 0 || rank > kMaxRank)
    refuse(describe(fault(Cause::BadRank, kZ, rank), "the array"), Error::Cause::Shape);
}

}  // namespace dyad::detail
