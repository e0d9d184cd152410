#include "run.h"

#include <dyad/any_calls.h>
#include <dyad/strict.h>
#include <fmt/format.h>

#include "extras.h"
#include "hints.h"
#include "names.h"
#include "output.h"
#include "progress.h"

namespace dyad::cli {
namespace {

ArrayOrNumber argument_of(const Operand& operand) {
  return std::visit([](const auto& held) { return ArrayOrNumber(held); }, operand);
}

DType type_of(const Operand& operand) {
  return operand.index() == 0 ? std::get<Number>(operand).type : std::get<AnyArray>(operand).type();
}

Operand moved_to(Device device, const Operand& operand) {
  const auto* array = std::get_if<AnyArray>(&operand);
  if (array == nullptr || !device.is_gpu()) return operand;
  // A copy is in C order, so copying the transpose keeps a Fortran order.
  return array->is_contiguous() ? array->copy(array->type(), device)
                                : array->transposed().copy(array->type(), device).transposed();
}

AnyArray compute(const OpInfo& op, const Operand& x, const Operand& y, const CallOptions& options) {
  const Progress progress(std::string("computing ") + op.name);
  const Device device = options.device.value_or(Device::cpu());
  return apply(op.id, argument_of(moved_to(device, x)), argument_of(moved_to(device, y)), options);
}

// Returns the integer type that the extras are converted to, or None if the op computes in floats.
DType exact_type(Family family, DType x, DType y, DType z) {
  if (is_float(x) || is_float(y) || (z != DType::None && is_float(z))) return DType::None;
  return family != Family::Bool && (x == DType::UInt64 || y == DType::UInt64) ? DType::UInt64 : DType::Int64;
}

}  // namespace

void run(const RunOptions& options) {
  const auto [op, swaps_operands] = parse_op(options.op);
  const DType chosen_type = options.dtype ? parse_dtype(*options.dtype) : DType::None;

  const std::vector<Number> extras = parse_extras(options.extras);
  if (options.output) check_output(*options.output, options.x, options.y);
  const Operand x = read_operand(options.x);
  const Operand y = read_operand(options.y);
  const auto doubles = extras_as_doubles(extras, exact_type(op.family, type_of(x), type_of(y), chosen_type));
  set_warning_handler([](const char* message) { add_hint(message); });
  const AnyArray z = compute(op, swaps_operands ? y : x, swaps_operands ? x : y,
                             {.extras = doubles, .type = chosen_type, .device = options.device});
  if (!options.dtype && !is_float(z.type())) hint_at_integer_quotient(op.id, x, y);
  if (options.output) {
    write_output(*options.output, z);
    hint_at_output_name(*options.output);
  } else {
    fmt::print("{}\n", z.to_string());
  }
}

}  // namespace dyad::cli
