// The checks of a call's types, shapes, extra parameters and pointers. They run on the host and inside
// kernels.
#pragma once

#include <loops/plan/request.h>
#include <loops/plan/task.h>
#include <ops/extras.h>

namespace dyad::detail {

DYAD_INLINE Fault check_types(Family family, Types types) {
  if (accepts(family, types)) return {};
  if (family == Family::Bool) return fault(Cause::WrongResultType, kZ, types.z, DType::Bool);
  if (!is_integer(types.x)) return fault(Cause::NotAnInteger, kX, types.x);
  if (!is_integer(types.y)) return fault(Cause::NotAnInteger, kY, types.y);
  return fault(Cause::WrongResultType, kZ, types.z, types.x);
}

// An op ignores the extras that it does not take.
DYAD_INLINE int extras_used(const Op& op, const GivenExtras& extras) {
  return extras.values == nullptr || extras.count < 0 ? 0 : smaller(extras.count, op.extras.count);
}

// Fills in a step on the values x and y, except for its params. It does not read the extras' values, which
// may be out of the host's reach.
DYAD_INLINE Fault make_step(const Op& op, int x, int y, Types types, const GivenExtras& extras, Step& step) {
  if (const Fault bad = check_types(op.family, types)) return bad;
  const int used = extras_used(op, extras);
  if (op.extras.required && used < op.extras.count)
    return fault(Cause::MissingExtras, kZ, used, op.extras.count);

  const bool takes_y_first = op.kernel.reversed || op.reads_only_y();
  step.kernel = op.kernel.owner;
  step.input[0] = static_cast<uint8_t>(takes_y_first ? y : x);
  step.input[1] = static_cast<uint8_t>(op.kernel.reversed ? x : y);
  step.types = {takes_y_first ? types.y : types.x, op.kernel.reversed ? types.x : types.y, types.z};
  step.compute = compute_type(op.rule, types, used > 0);
  if (runs_on_long_integers(op, types)) {
    step.kernel = OpId::OnLongIntegers;
    step.types = {unconverted(step.types.x), unconverted(step.types.y), types.z};
  }
  return {};
}

DYAD_NOINLINE uint64_t read_extra(const GivenExtras& extras, int index, DType to) {
  const char* element = static_cast<const char*>(extras.values) + ptrdiff_t{index} * size_of(extras.type);
  uint64_t bits = 0;
  visit(extras.type, [&](auto from) { bits = converted_bits<decltype(from)::kValue>(element, to); });
  return bits;
}

// `types` are in the caller's order.
DYAD_INLINE Fault read_params(const Op& op, Types types, const GivenExtras& extras, Params& params) {
  const int used = extras_used(op, extras);
  const auto read = [&](int index, DType to) { return read_extra(extras, index, to); };
  if (!make_params(op, types, extras.type, used, read, params))
    return fault(Cause::UnknownMode, kZ, read(used - 1, DType::Float64));
  params.user = extras.values;
  return {};
}

DYAD_INLINE bool broadcasts_to(const ShapeRef& input, const ShapeRef& z) {
  if (input.rank > z.rank) return false;
  for (int axis = 0; axis < input.rank; ++axis) {
    const int64_t extent = input.extents[axis];
    if (extent != 1 && extent != z.extents[axis + z.rank - input.rank]) return false;
  }
  return true;
}

DYAD_INLINE Fault check_output(const ShapeRef& z, int operand) {
  for (int axis = 0; axis < z.rank; ++axis) {
    if (z.extents[axis] > 1 && z.strides[axis] == 0) return fault(Cause::ZeroStride, operand, axis);
  }
  return {};
}

DYAD_INLINE Fault check_input(const ShapeRef& input, const ShapeRef& z, int operand) {
  const bool pairs =
      input.length == 1 || input.length == z.length || (input.length > 0 && broadcasts_to(input, z));
  return pairs ? Fault{} : fault(Cause::ShapeMismatch, operand, input.length, z.length);
}

// An empty z is a success, whatever the inputs are.
DYAD_INLINE Fault check_shapes(const PairwiseTask& task) {
  const ShapeRef& z = task.operand[kZ];
  if (z.length == 0) return {};
  if (const Fault bad = check_output(z, kZ)) return bad;
  if (const Fault bad = check_input(task.operand[kX], z, kX)) return bad;
  return check_input(task.operand[kY], z, kY);
}

// Fills in the task of one op, except for its step's params.
DYAD_INLINE Fault check_request(const Op& op, const Request& request, PairwiseTask& task) {
  task.op = op;
  task.inputs = 2;
  task.outputs = 1;
  task.inputs_read = op.reads_only_y() ? 1 << kY : 1 << kX | 1 << kY;
  task.step_count = 1;
  for (int i = 0; i < kOperandCount; ++i) {
    if (const Fault bad = read_shape_info(request.shape_info[i], request.stated[i], i, task.operand[i]))
      return bad;
  }
  if (const Fault bad = make_step(op, kX, kY, task.types(), request.extras, task.step[0])) return bad;
  return check_shapes(task);
}

DYAD_INLINE Fault check_pointer(const void* data, DType type, int operand) {
  if (data == nullptr) return fault(Cause::NullData, operand);
  const auto size = static_cast<uintptr_t>(size_of(type));
  return (reinterpret_cast<uintptr_t>(data) & (size - 1)) == 0 ? Fault{}
                                                               : fault(Cause::Misaligned, operand, 0, size);
}

// Binds a task that is not empty to a pointer for each operand.
template <class Task>
DYAD_INLINE Fault bind_pointers(const Task& task, const void* const* data,
                                BindingOf<Task::kMaxOperands>& binding) {
  for (int i = 0; i < task.count(); ++i) {
    if (const Fault bad = check_pointer(data[i], task.operand[i].type, i)) return bad;
    const bool is_used = i >= task.z() || task.reads(i);
    binding.data[i] = is_used ? static_cast<char*>(const_cast<void*>(data[i])) : nullptr;
    binding.value[i] = 0;
  }
  return {};
}

}  // namespace dyad::detail
