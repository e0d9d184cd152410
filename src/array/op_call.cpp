#include "array/op_call.h"

#include <fmt/format.h>

#include "array/placement.h"
#include "array/shapes.h"
#include "array/strict.h"
#include "cpu/execute.h"
#include "cuda/execute.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

const Op& detail::checked_op(OpId id, size_t extra_count, size_t operand_count) {
  if (static_cast<int>(id) >= kOpCount) refuse("the op is in none of the tables");
  const Op& op = op_of(id);
  if (operand_count != op.arity)
    refuse(id, fmt::format("takes {}, but got {}", counted(op.arity, "operand"), operand_count));
  if (extra_count > op.extras.count)
    refuse(id, fmt::format("takes {}, but got {}", counted(op.extras.count, "extra parameter"), extra_count));
  return op;
}

CallTypes detail::check_call(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
                             bool has_extras) {
  const CallTypes types = choose_types(op, TypeOrNumber::of(x), TypeOrNumber::of(y), z.type(), has_extras);
  check_pairing(std::array{op.rule == Rule::Copy ? nullptr : x.array, y.array}, z);
  if (types.drops_fractions) report_truncation(z.type());
  return types;
}

namespace {

void run_op(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
            const CallTypes& types, const CallOptions& options) {
  const auto input_of = [](const ArrayOrNumber& operand, const Constant& constant) {
    return operand.array != nullptr ? dyad_input{operand.array->data(), operand.array->shape_info()}
                                    : constant.input();
  };
  const dyad_input first = input_of(x, types.constant[kX]);
  const dyad_input second = input_of(y, types.constant[kY]);
  const Request request =
      request_of({first.data, first.shape_info, second.data, second.shape_info, z.data(), z.shape_info()},
                 {options.extras.data(), static_cast<int>(options.extras.size())});
  Placement placement;
  for (const AnyArray* array : {&z, x.array, y.array}) placement.add(array);
  placement.run(
      options.stream, [&] { cpu::execute(op, request); },
      [&](cudaStream_t stream) { gpu::execute(op, request, stream); });
}

[[gnu::always_inline]] inline bool is_flat_on_host(const AnyArray& array) {
  return array.is_contiguous() && !array.device().is_gpu();
}

[[gnu::always_inline]] inline bool is_flat_like(const AnyArray& input, const AnyArray& z) {
  if (!is_flat_on_host(input) || input.shape().size() != z.shape().size()) return false;
  for (size_t axis = 0; axis < z.shape().size(); ++axis) {
    if (input.shape()[axis] != z.shape()[axis]) return false;
  }
  return true;
}

// The arrays already know that they are contiguous, so the engine's shortcut need not read their shape infos.
// It takes only calls of one type, which cannot truncate.
[[gnu::always_inline]] inline bool try_flat(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z,
                                            int arity = 2) {
  return static_cast<int>(op) < kOpCount && op_of(op).arity == arity && z.size() > 0 && is_flat_on_host(z) &&
         is_flat_like(x, z) && is_flat_like(y, z) &&
         cpu::try_row(op, {x.type(), y.type(), z.type()}, {x.data(), y.data(), z.data()}, false, false, 0,
                      static_cast<uint64_t>(z.size()));
}

[[gnu::always_inline]] inline bool try_flat(OpId op, const AnyArray& x, const Number& y, const AnyArray& z) {
  if (static_cast<int>(op) >= kOpCount || op_of(op).arity != 2 || z.size() == 0 || !is_flat_on_host(z) ||
      !is_flat_like(x, z) || x.type() != z.type() || !has_default_float_environment())
    return false;
  const Constant constant = constant_beside(y, z.type());
  return cpu::try_row(op, {z.type(), constant.type, z.type()}, {x.data(), &constant.bits, z.data()}, false,
                      true, 0, static_cast<uint64_t>(z.size()));
}

[[gnu::always_inline]] inline bool is_brief(OpId op, const AnyArray& x) {
  return static_cast<int>(op) < kOpCount && cpu::shortcut_for(op, x.type(), x.type()).is_brief(x.size());
}

[[gnu::noinline]] void apply_to_any_layout(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z) {
  apply(op, x, y, z, {});
}

}  // namespace

AnyArray detail::apply_checked(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y,
                               const CallOptions& options) {
  const CallTypes types =
      choose_types(op, TypeOrNumber::of(x), TypeOrNumber::of(y), options.type, !options.extras.empty());
  if (types.drops_fractions) report_truncation(types.z);
  AnyArray z = allocate_result(types.z, std::array{x.array, y.array}, options);
  run_op(op, x, y, z, types, options);
  return z;
}

void detail::apply_checked(const Op& op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
                           const CallOptions& options) {
  if (x.array != nullptr && try_flat(op.id, *x.array, *x.array, z, 1)) return;
  run_op(op, x, y, z, check_call(op, x, y, z, !options.extras.empty()), options);
}

AnyArray apply(OpId op, const ArrayOrNumber& x, const ArrayOrNumber& y, const CallOptions& options) {
  return apply_checked(checked_op(op, options.extras.size()), x, y, options);
}

void apply(OpId op, const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z,
           const CallOptions& options) {
  if (x.array != nullptr && y.array == nullptr && options.extras.empty() &&
      try_flat(op, *x.array, y.number, z))
    return;
  apply_checked(checked_op(op, options.extras.size()), x, y, z, options);
}

void apply(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z) {
  if (!try_flat(op, x, y, z)) apply_to_any_layout(op, x, y, z);
}

bool try_small(OpId op, const AnyArray& x, const AnyArray& y, const AnyArray& z) noexcept {
  return is_brief(op, x) && try_flat(op, x, y, z);
}

bool try_small(OpId op, const AnyArray& x, const Number& y, const AnyArray& z) noexcept {
  return is_brief(op, x) && try_flat(op, x, y, z);
}

}  // namespace dyad::inline DYAD_ABI
