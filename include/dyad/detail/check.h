// Every check of a call's arguments, for both devices.
#pragma once

#include <dyad/detail/extras.h>
#include <dyad/detail/request.h>
#include <dyad/detail/shape_info.h>

namespace dyad::detail {

// A checked call. Its operands are in the caller's order.
struct Call {
  ArrayRef array[kOperandCount];
  Params params;
  Op op;
  DType compute;

  DYAD_INLINE Types types() const { return {array[kX].type, array[kY].type, array[kZ].type}; }
  DYAD_INLINE bool reads(int input) const { return input == kY || op.rule != Rule::Copy; }
  // The operand that the kernel takes in this position.
  DYAD_INLINE int operand_at(int position) const {
    return op.reversed && position != kZ ? 1 - position : position;
  }
};

DYAD_INLINE Fault check_types(Family family, Types types) {
  if (accepts(family, types)) return {};
  if (family == Family::Bool) return fault(Cause::WrongResultType, kZ, types.z, DType::Bool);
  if (!is_integer(types.x)) return fault(Cause::NotAnInteger, kX, types.x);
  if (!is_integer(types.y)) return fault(Cause::NotAnInteger, kY, types.y);
  return fault(Cause::WrongResultType, kZ, types.z, types.x);
}

DYAD_INLINE int extras_given(const Request& request, Op op) {
  if (request.extra == nullptr || request.extra_count < 0) return 0;
  return request.extra_count < op.extras.count ? request.extra_count : op.extras.count;
}

DYAD_INLINE Fault check_extra_count(const Request& request, Op op) {
  const int given = extras_given(request, op);
  const bool missing = op.extras.required && given < op.extras.count;
  return missing ? fault(Cause::MissingExtras, kZ, given, op.extras.count) : Fault{};
}

DYAD_OUTLINE uint64_t read_extra(const Request& request, int index, DType to) {
  const char* element =
      static_cast<const char*>(request.extra) + ptrdiff_t{index} * size_of(request.extra_type);
  uint64_t bits = 0;
  visit(request.extra_type, [&](auto from) { bits = converted_bits<decltype(from)::kValue>(element, to); });
  return bits;
}

DYAD_INLINE bool broadcasts_to(const ArrayRef& input, const ArrayRef& z) {
  if (input.rank > z.rank) return false;
  for (int axis = 0; axis < input.rank; ++axis) {
    const int64_t extent = input.extents[axis];
    if (extent != 1 && extent != z.extents[axis + z.rank - input.rank]) return false;
  }
  return true;
}

DYAD_INLINE Fault check_against_z(const ArrayRef& array, int operand, const ArrayRef& z) {
  const bool pairs = array.length == 1 || array.length == z.length;
  if (!pairs && (array.length == 0 || !broadcasts_to(array, z))) {
    return fault(Cause::ShapeMismatch, operand, array.length, z.length);
  }
  if (array.data == nullptr) return fault(Cause::NullData, operand);
  const auto size = static_cast<uintptr_t>(size_of(array.type));
  if ((reinterpret_cast<uintptr_t>(array.data) & (size - 1)) != 0)
    return fault(Cause::Misaligned, operand, 0, size);
  return {};
}

DYAD_INLINE Fault check_z_strides(const ArrayRef& z) {
  for (int axis = 0; axis < z.rank; ++axis) {
    if (z.extents[axis] > 1 && z.strides[axis] == 0) return fault(Cause::ZeroStride, kZ, axis);
  }
  return {};
}

// Everything but the values of the extras, which may be out of the host's reach.
DYAD_INLINE Fault check_operands(const Request& request, Op op, Call& call) {
  for (int i = 0; i < kOperandCount; ++i) {
    if (const Fault bad = read_shape_info(request.shape_info[i], request.stated[i], i, call.array[i]))
      return bad;
    call.array[i].data = static_cast<char*>(const_cast<void*>(request.data[i]));
  }
  if (const Fault bad = check_types(op.family, call.types())) return bad;
  if (const Fault bad = check_extra_count(request, op)) return bad;
  call.op = op;
  call.compute = compute_type(op.rule, call.types(), extras_given(request, op) > 0);

  const ArrayRef& z = call.array[kZ];
  if (z.length == 0) return {};
  if (const Fault bad = check_z_strides(z)) return bad;
  for (int i = 0; i < kOperandCount; ++i) {
    if (const Fault bad = check_against_z(call.array[i], i, z)) return bad;
  }
  return {};
}

DYAD_INLINE Fault check_extras(const Request& request, Call& call) {
  const auto read = [&](int index, DType to) { return read_extra(request, index, to); };
  const Fault bad = make_params(call.op, call.types(), request.extra_type, extras_given(request, call.op),
                                read, call.params);
  call.params.user = request.extra;
  return bad;
}

}  // namespace dyad::detail
