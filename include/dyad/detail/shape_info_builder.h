// Writes shape-info buffers.
#pragma once

#include <dyad/detail/shape_info.h>

#include <algorithm>
#include <array>
#include <span>

namespace dyad::detail {

using ShapeInfo = std::array<int64_t, kMaxShapeInfoWords>;
using Dims = std::array<int64_t, kMaxRank>;

inline std::span<const int64_t> extents_of(const ArrayRef& array) {
  return {array.extents, static_cast<size_t>(array.rank)};
}

// These read a shape info that make_shape_info wrote.
inline size_t word_count(const ShapeInfo& info) { return 2 * static_cast<size_t>(info[0]) + 4; }
inline std::span<const int64_t> extents_of(const ShapeInfo& info) {
  return {&info[1], static_cast<size_t>(info[0])};
}
inline DType type_of(const ShapeInfo& info) {
  return dtype_from_bits(info[word_count(info) - 3] & kTypeBits);
}
inline bool is_contiguous(const ShapeInfo& info) { return info[word_count(info) - 2] == 1; }
inline char order_of(const ShapeInfo& info) { return static_cast<char>(info[word_count(info) - 1]); }

// The strides of a contiguous array of order 'c' or 'f'.
inline Dims dense_strides(std::span<const int64_t> extents, char order = 'c') {
  Dims strides{};
  uint64_t step = 1;  // unsigned: extents that overflow are refused later, by the checks
  for (size_t i = 0; i < extents.size(); ++i) {
    const size_t axis = order == 'c' ? extents.size() - 1 - i : i;
    strides[axis] = static_cast<int64_t>(step);
    step *= static_cast<uint64_t>(extents[axis]);
  }
  return strides;
}

inline ShapeInfo make_shape_info(DType type, std::span<const int64_t> extents, const int64_t* strides) {
  const size_t rank = extents.size();
  const auto is_dense = [&](char order) {
    const Dims dense = dense_strides(extents, order);
    for (size_t axis = 0; axis < rank; ++axis) {
      if (extents[axis] != 1 && strides[axis] != dense[axis]) return false;
    }
    return true;
  };
  const bool c_order = is_dense('c');
  const bool f_order = !c_order && is_dense('f');

  ShapeInfo info{static_cast<int64_t>(rank)};
  int64_t* word = std::copy_n(strides, rank, std::copy(extents.begin(), extents.end(), &info[1]));
  word[0] = shape_info_bits(type) | (std::ranges::count(extents, 0) > 0 ? kEmptyBit : 0);
  word[1] = c_order || f_order ? 1 : 0;
  word[2] = f_order ? 'f' : 'c';
  return info;
}

inline ShapeInfo make_shape_info(DType type, std::span<const int64_t> extents, char order = 'c') {
  return make_shape_info(type, extents, dense_strides(extents, order).data());
}

}  // namespace dyad::detail
