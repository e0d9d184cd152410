#include "run.h"

#include <fmt/format.h>

#include <cstring>

#include "extras.h"
#include "hints.h"
#include "output.h"

namespace dyad::cli {
namespace {

using namespace detail;

Side side_of(const Operand& input) {
  const auto* number = std::get_if<Number>(&input);
  return number != nullptr ? Side{.number = *number} : Side{std::get<HostArray>(input).type()};
}

HostArray to_array(Operand input, const Constant& constant) {
  if (auto* array = std::get_if<HostArray>(&input)) return std::move(*array);
  HostArray array(constant.type, {});
  std::memcpy(array.data(), &constant.storage, array.bytes());
  return array;
}

HostArray result_for(DType type, const HostArray& x, const HostArray& y) {
  const ShapeInfo info = result_shape_info(type, std::array{x.shape_info().data(), y.shape_info().data()});
  return {type, Shape(extents_of(info).begin(), extents_of(info).end()), order_of(info)};
}

// Returns the integer type that the extras are converted to, or None if the op computes in floats.
DType exact_type(Family family, DType x, DType y, DType z) {
  if (is_float(x) || is_float(y) || is_float(z)) return DType::None;
  return family != Family::Bool && (x == DType::UInt64 || y == DType::UInt64) ? DType::UInt64 : DType::Int64;
}

}  // namespace

void run(const RunOptions& options) {
  const auto [row, swaps_operands] = parse_op(options.op);
  const DType chosen_type = options.dtype ? parse_dtype(*options.dtype) : DType::None;
  refuse_surplus_extras(row.op.id, options.extras.size());
  const std::vector<Number> extras = parse_extras(options.extras);
  if (options.output) check_output(*options.output, options.x, options.y);
  Operand first = read_operand(options.x);
  Operand second = read_operand(options.y);

  const Settled types =
      settle_types(row.op.id, side_of(first), side_of(second), chosen_type, !extras.empty());
  if (!options.dtype && !is_float(types.z)) hint_at_integer_quotient(row.op.id, first, second);
  const HostArray x = to_array(std::move(first), types.constant[kX]);
  const HostArray y = to_array(std::move(second), types.constant[kY]);

  const auto doubles = extras_as_doubles(extras, exact_type(row.op.family, x.type(), y.type(), types.z));
  HostArray z = result_for(types.z, x, y);
  execute(options.device, row, swaps_operands ? y : x, swaps_operands ? x : y, z, doubles);
  if (options.output) {
    write_output(*options.output, z);
    hint_at_output_name(*options.output);
  } else {
    fmt::print("{}\n", format_array(z.data(), z.shape_info().data()));
  }
}

}  // namespace dyad::cli
