// Reads shape-info buffers: rank, extents[rank], strides[rank], flags, ews, order.
#pragma once

#include <dyad/dyad.h>
#include <loops/plan/fault.h>

namespace dyad::detail {

inline constexpr int kMaxRank = DYAD_MAX_RANK;
inline constexpr int kMaxShapeInfoWords = DYAD_MAX_SHAPE_INFO_WORDS;

inline constexpr int64_t kEmptyBit = 1 << 3;
inline constexpr int64_t kTypeBits = 0x1ff << 11 | 1 << 23;
inline constexpr int64_t kSparseBit = 1 << 1, kCompressedBit = 1 << 2, kRaggedBit = 1 << 4;
inline constexpr int64_t kComplexBit = 1 << 9, kQuantizedBit = 1 << 10;
inline constexpr int64_t kStringBits = 1 << 20 | 1 << 22 | 1 << 24;
inline constexpr int64_t kUnsupportedBits =
    kSparseBit | kCompressedBit | kRaggedBit | kComplexBit | kQuantizedBit | kStringBits;

// An operand's type and layout, without its address. It points into its shape info.
struct ShapeRef {
  const int64_t* extents;
  const int64_t* strides;  // in elements
  int64_t length;
  int64_t low, high;  // Its bytes lie in [low, high), counted from its first element.
  int rank;
  DType type;
};

// Where the word of flags is, for a valid rank. Rank 0 has a short form, which ends in its order at word 3.
DYAD_INLINE int flags_index(const int64_t* info) {
  if (info[0] != 0) return 2 * static_cast<int>(info[0]) + 1;
  return info[3] == 'c' || info[3] == 'f' ? 1 : 3;
}

// How many words read_shape_info looks at, given the first.
DYAD_INLINE constexpr int words_read(int64_t rank) {
  return rank < 0 || rank > kMaxRank ? 1 : rank == 0 ? 4 : 2 * static_cast<int>(rank) + 2;
}

DYAD_INLINE constexpr DType dtype_from_bits(int64_t type_bits) {
  switch (type_bits) {
#define DYAD_ROW(id, T, name, bits) \
  case bits: return DType::id;
    DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
    default: return DType::None;
  }
}

DYAD_INLINE constexpr int64_t absolute(int64_t value) { return value < 0 ? -value : value; }

DYAD_INLINE Fault read_type(int64_t flags, DType stated, int operand, DType& type) {
  if ((flags & kUnsupportedBits) != 0) return fault(Cause::UnsupportedKind, operand, flags);
  type = (flags & kTypeBits) == 0 ? stated : dtype_from_bits(flags & kTypeBits);
  if (type == DType::None) return fault(Cause::UnknownType, operand, flags);
  if (stated != DType::None && type != stated) return fault(Cause::TypeConflict, operand, type, stated);
  return {};
}

// Sets the length and the byte span of a non-empty array, such that no later offset can overflow.
DYAD_INLINE Fault measure(ShapeRef& array, int operand) {
  __extension__ using Int128 = __int128;
  const int64_t reach = (int64_t{1} << 61) >> log2_size_of(array.type);
  int64_t length = 1;
  int64_t low = 0;
  int64_t high = 0;
  for (int axis = 0; axis < array.rank; ++axis) {
    const Int128 product = Int128{length} * array.extents[axis];
    if (product > int64_t{1} << 62) return fault(Cause::TooManyElements, operand);
    length = static_cast<int64_t>(product);
  }
  for (int axis = 0; axis < array.rank; ++axis) {
    const Int128 span = Int128{array.extents[axis] - 1} * array.strides[axis];
    if (span + high > reach || span + low < -reach) return fault(Cause::StridesTooLarge, operand);
    low += span < 0 ? static_cast<int64_t>(span) : 0;
    high += span > 0 ? static_cast<int64_t>(span) : 0;
  }
  array.length = length;
  array.low = low * size_of(array.type);
  array.high = (high + 1) * size_of(array.type);
  return {};
}

// `stated` is the type that the caller's template names, if any.
DYAD_INLINE Fault read_shape_info(const int64_t* info, DType stated, int operand, ShapeRef& array) {
  if (info == nullptr) return fault(Cause::NullShapeInfo, operand);
  if (info[0] < 0 || info[0] > kMaxRank) return fault(Cause::BadRank, operand, info[0]);
  array.rank = static_cast<int>(info[0]);
  array.extents = info + 1;
  array.strides = array.extents + array.rank;

  const int64_t flags = info[flags_index(info)];
  if (const Fault bad_type = read_type(flags, stated, operand, array.type)) return bad_type;
  bool empty = (flags & kEmptyBit) != 0;
  for (int axis = 0; axis < array.rank; ++axis) {
    if (array.extents[axis] < 0) return fault(Cause::NegativeExtent, operand, array.extents[axis], axis);
    empty = empty || array.extents[axis] == 0;
  }
  array.length = array.low = array.high = 0;
  return empty ? Fault{} : measure(array, operand);
}

}  // namespace dyad::detail
