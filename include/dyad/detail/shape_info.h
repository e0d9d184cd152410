// Reads shape-info buffers: rank, extents[rank], strides[rank], extras, ews, order.
#pragma once

#include <dyad/detail/fault.h>

namespace dyad::detail {

inline constexpr int kMaxRank = 32;
inline constexpr int kMaxShapeInfoWords = 2 * kMaxRank + 4;

inline constexpr int64_t kEmptyBit = 1 << 3;
inline constexpr int64_t kTypeBits = 0x1ff << 11 | 1 << 23;
inline constexpr int64_t kSparseBit = 1 << 1, kCompressedBit = 1 << 2, kRaggedBit = 1 << 4;
inline constexpr int64_t kComplexBit = 1 << 9, kQuantizedBit = 1 << 10;
inline constexpr int64_t kStringBits = 1 << 20 | 1 << 22 | 1 << 24;
inline constexpr int64_t kUnsupportedBits =
    kSparseBit | kCompressedBit | kRaggedBit | kComplexBit | kQuantizedBit | kStringBits;

// An operand. It points into its shape info.
struct ArrayRef {
  char* data;
  const int64_t* extents;
  const int64_t* strides;  // in elements
  int64_t length;
  int64_t low, high;  // its bytes lie in [data + low, data + high)
  int rank;
  DType type;
};

// Where the extras word is, for a valid rank. Rank 0 has a short form, which ends in its order at word 3.
DYAD_INLINE int extras_index(const int64_t* info) {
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

DYAD_INLINE Fault read_type(int64_t extras, DType stated, int operand, DType& type) {
  if ((extras & kUnsupportedBits) != 0) return fault(Cause::UnsupportedKind, operand, extras);
  type = (extras & kTypeBits) == 0 ? stated : dtype_from_bits(extras & kTypeBits);
  if (type == DType::None) return fault(Cause::UnknownType, operand, extras);
  if (stated != DType::None && type != stated) return fault(Cause::TypeConflict, operand, type, stated);
  return {};
}

// Sets the length and the byte span of a non-empty array, such that no later offset can overflow.
DYAD_INLINE Fault measure(ArrayRef& array, int operand) {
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

// Fills in all of `array` but its data. `stated` is the type that the caller's template names, if any.
DYAD_INLINE Fault read_shape_info(const int64_t* info, DType stated, int operand, ArrayRef& array) {
  if (info == nullptr) return fault(Cause::NullShapeInfo, operand);
  if (info[0] < 0 || info[0] > kMaxRank) return fault(Cause::BadRank, operand, info[0]);
  array.rank = static_cast<int>(info[0]);
  array.extents = info + 1;
  array.strides = array.extents + array.rank;

  const int64_t extras = info[extras_index(info)];
  if (const Fault bad_type = read_type(extras, stated, operand, array.type)) return bad_type;
  bool empty = (extras & kEmptyBit) != 0;
  for (int axis = 0; axis < array.rank; ++axis) {
    if (array.extents[axis] < 0) return fault(Cause::NegativeExtent, operand, array.extents[axis], axis);
    empty = empty || array.extents[axis] == 0;
  }
  array.length = array.low = array.high = 0;
  return empty ? Fault{} : measure(array, operand);
}

}  // namespace dyad::detail
