// Cuts arrays into sub-arrays, which libnd4j calls TADs: those that span the axes in `dimension`, numbered in
// C order over the other axes. With the other axes moved to the front, a call on TADs is an ordinary call on
// views. This runs on the host, and in a kernel if the TADs are described on the device.
#pragma once

#include <loops/plan/check.h>

namespace dyad::detail {

// Axes in C order, without those of extent 1. Strides count elements.
struct AxisList {
  int rank;
  int64_t length;
  int64_t extent[kMaxRank], stride[kMaxRank];

  DYAD_INLINE void clear() {
    rank = 0;
    length = 1;
  }

  DYAD_INLINE void add(int64_t new_extent, int64_t new_stride) {
    if (new_extent == 1) return;
    DYAD_ASSERT(rank < kMaxRank);
    extent[rank] = new_extent;
    stride[rank++] = new_stride;
    length *= new_extent;
  }

  DYAD_INLINE void add_all(const ShapeRef& array) {
    for (int axis = 0; axis < array.rank; ++axis) add(array.extents[axis], array.strides[axis]);
  }

  // Adds the other list's extents, with no strides. Operands whose extents agree are the easiest to plan.
  DYAD_INLINE void add_repeats(const AxisList& other) {
    for (int axis = 0; axis < other.rank; ++axis) add(other.extent[axis], 0);
  }

  DYAD_INLINE bool operator==(const AxisList& other) const {
    bool is_equal = rank == other.rank;
    for (int axis = 0; is_equal && axis < rank; ++axis)
      is_equal = extent[axis] == other.extent[axis] && stride[axis] == other.stride[axis];
    return is_equal;
  }

  DYAD_INLINE int64_t offset_of(int64_t index) const {
    int64_t offset = 0;
    for (int axis = rank - 1; axis > 0; --axis) {
      offset += index % extent[axis] * stride[axis];
      index /= extent[axis];
    }
    return rank == 0 ? 0 : offset + index * stride[0];
  }
};

// How the offsets that a caller gave relate to the guess. A later value is worse.
enum class Offsets : uint8_t { Regular, Irregular, OutOfBounds };

DYAD_INLINE Offsets worse(Offsets a, Offsets b) { return a > b ? a : b; }

// One operand, as a TAD for each of z's.
struct Tads {
  AxisList outer, inner;  // These run from TAD to TAD, and within one.
  // If the caller gave offsets, they decide, and `outer` is only a guess that they follow a pattern.
  const int64_t* offsets;
  int64_t lowest, highest;  // A TAD that starts outside these leaves its array.

  DYAD_INLINE int64_t start_of(int64_t tad) const {
    return offsets != nullptr ? offsets[tad] : outer.offset_of(tad);
  }

  // Whether check_offsets would ask the same of both.
  DYAD_INLINE bool shares_offsets_with(const Tads& other) const {
    return offsets != nullptr && offsets == other.offsets && lowest == other.lowest &&
           highest == other.highest && outer == other.outer;
  }

  // It goes by runs along the fastest outer axis, since a division for each TAD would outlast a short one.
  DYAD_INLINE Offsets check_offsets(int64_t first, int64_t last) const {
    if (offsets == nullptr) return Offsets::Regular;
    const int64_t run = outer.rank == 0 ? 1 : outer.extent[outer.rank - 1];
    const int64_t step = outer.rank == 0 ? 0 : outer.stride[outer.rank - 1];
    bool is_irregular = false;
    for (int64_t tad = first; tad < last;) {
      const int64_t end_of_run = outer.rank <= 1 ? last : tad - tad % run + run;
      for (int64_t guess = outer.offset_of(tad); tad < last && tad < end_of_run; ++tad, guess += step) {
        if (offsets[tad] < lowest || offsets[tad] > highest) return Offsets::OutOfBounds;
        is_irregular = is_irregular || offsets[tad] != guess;
      }
    }
    return is_irregular ? Offsets::Irregular : Offsets::Regular;
  }
};

// Writes the shape info of a view with these axes and no type bits. It has kMaxShapeInfoWords at most.
DYAD_INLINE void write_view(const AxisList& outer, const AxisList& inner, int64_t* info) {
  const int rank = outer.rank + inner.rank;
  DYAD_ASSERT(rank <= kMaxRank);
  info[0] = rank;
  for (int i = 0; i < rank; ++i) {
    info[1 + i] = i < outer.rank ? outer.extent[i] : inner.extent[i - outer.rank];
    info[1 + rank + i] = i < outer.rank ? outer.stride[i] : inner.stride[i - outer.rank];
  }
  info[2 * rank + 1] = info[2 * rank + 2] = 0;
  info[2 * rank + 3] = 'c';
}

DYAD_INLINE Fault cut_along_axes(const ShapeRef& array, int operand, const TadRequest& request, Tads& tads) {
  if (request.dimension_length < 0 || request.dimension_length > array.rank)
    return fault(Cause::BadAxisCount, operand, request.dimension_length, array.rank);
  if (request.dimension_length > 0 && request.dimension == nullptr) return fault(Cause::NullAxes, operand);
  uint32_t spanned = 0;
  for (int i = 0; i < request.dimension_length; ++i) {
    const int axis = request.dimension[i];
    if (axis < 0 || axis >= array.rank) return fault(Cause::AxisOutOfRange, operand, axis, array.rank);
    if ((spanned >> axis & 1) != 0) return fault(Cause::RepeatedAxis, operand, axis);
    spanned |= 1U << axis;
  }
  for (int axis = 0; axis < array.rank; ++axis)
    ((spanned >> axis & 1) != 0 ? tads.inner : tads.outer).add(array.extents[axis], array.strides[axis]);
  return {};
}

// Guesses that the TADs run along those of the array's axes that lie within none of a TAD's.
DYAD_INLINE Fault cut_by_buffers(const ShapeRef& array, int operand, const TadBuffers& buffers, DType type,
                                 Tads& tads) {
  ShapeRef tad{};
  if (read_shape_info(buffers.shape_info, type, operand, tad) || tad.length == 0 ||
      array.length % tad.length != 0)
    return fault(Cause::BadTadShape, operand);
  tads.inner.add_all(tad);
  tads.offsets = buffers.offsets;
  tads.lowest = array.low / size_of(array.type) - tad.low / size_of(tad.type);
  tads.highest = array.high / size_of(array.type) - tad.high / size_of(tad.type);
  for (int axis = 0; axis < array.rank; ++axis) {
    if (array.extents[axis] == 1) continue;
    const int64_t stride = absolute(array.strides[axis]);
    bool is_spanned = false;
    for (int i = 0; i < tads.inner.rank; ++i) {
      const int64_t own = absolute(tads.inner.stride[i]);
      is_spanned =
          is_spanned || (own <= stride && stride * array.extents[axis] <= own * tads.inner.extent[i]);
    }
    if (!is_spanned) tads.outer.add(array.extents[axis], array.strides[axis]);
  }
  if (tads.outer.length != array.length / tad.length) {
    tads.outer.clear();
    tads.outer.add(array.length / tad.length, 0);
  }
  return {};
}

// A checked call on TADs.
struct TadSplit {
  ShapeRef operand[kOperandCount];
  Tads tads[kOperandCount];

  DYAD_INLINE int64_t count() const { return operand[kZ].length == 0 ? 0 : tads[kZ].outer.length; }
  DYAD_INLINE int64_t length_of_each() const { return tads[kZ].inner.length; }
  DYAD_INLINE Types types() const { return {operand[kX].type, operand[kY].type, operand[kZ].type}; }

  DYAD_INLINE Fault read(const TadRequest& request) {
    const int large = request.form == TadForm::Inverse ? kY : kX;
    const int small = 1 - large;
    const bool is_plain_list = request.form == TadForm::Scalars && request.arrays.shape_info[kY] == nullptr;
    for (int i = 0; i < kOperandCount; ++i) {
      tads[i].outer.clear();
      tads[i].inner.clear();
      tads[i].offsets = nullptr;
      if (i == kY && is_plain_list) continue;
      if (const Fault bad =
              read_shape_info(request.arrays.shape_info[i], request.arrays.stated[i], i, operand[i]))
        return bad;
    }
    if (is_plain_list) operand[kY].type = request.arrays.stated[kY];
    if (operand[kZ].length == 0) return {};
    if (operand[large].length != operand[kZ].length) return fault(Cause::TadsDiffer, large);

    const bool z_has_own = is_given(request.z);
    if (const Fault bad = cut(large, request, request.input, operand[large].type)) return bad;
    if (const Fault bad =
            cut(kZ, request, z_has_own ? request.z : request.input, operand[z_has_own ? kZ : large].type))
      return bad;
    if (tads[large].inner.length != length_of_each()) return fault(Cause::TadsDiffer, large);

    if (is_plain_list) {
      operand[kY] = {nullptr, nullptr, count(), 0, count() * size_of(operand[kY].type), 0, operand[kY].type};
      tads[kY].outer.add(count(), 1);
      tads[kY].inner.add_repeats(tads[kZ].inner);
    } else if (const Fault bad = repeat(small, request.form == TadForm::Scalars)) {
      return bad;
    }
    for (int i = 0; i < kOperandCount; ++i) {
      if (tads[i].outer.rank + tads[i].inner.rank > kMaxRank) return fault(Cause::TooManyElements, i);
    }
    return check_output(operand[kZ], kZ);
  }

  DYAD_INLINE Offsets check_offsets(int64_t first, int64_t last) const {
    Offsets found = Offsets::Regular;
    for (int i = 0; i < kOperandCount; ++i) {
      if (i == kZ || !tads[i].shares_offsets_with(tads[kZ]))
        found = worse(found, tads[i].check_offsets(first, last));
    }
    return found;
  }

 private:
  DYAD_INLINE static bool is_given(const TadBuffers& buffers) {
    return buffers.shape_info != nullptr && buffers.offsets != nullptr;
  }

  DYAD_INLINE Fault cut(int i, const TadRequest& request, const TadBuffers& buffers, DType type_of_buffers) {
    return is_given(buffers) ? cut_by_buffers(operand[i], i, buffers, type_of_buffers, tads[i])
                             : cut_along_axes(operand[i], i, request, tads[i]);
  }

  // The small input has an element for each TAD, or else one for each element of a TAD.
  DYAD_INLINE Fault repeat(int i, bool is_by_tad) {
    const int64_t wanted = is_by_tad ? count() : length_of_each();
    if (operand[i].length != wanted && operand[i].length != 1)
      return fault(is_by_tad ? Cause::WrongScalarCount : Cause::WrongTadLength, i, operand[i].length, wanted);
    (is_by_tad ? tads[i].outer : tads[i].inner).add_all(operand[i]);
    if (tads[i].outer.length != count()) tads[i].outer.add_repeats(tads[kZ].outer);
    if (tads[i].inner.length != length_of_each()) tads[i].inner.add_repeats(tads[kZ].inner);
    return {};
  }
};

}  // namespace dyad::detail
