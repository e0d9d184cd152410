#include "cli/run.h"

#include <fmt/core.h>

#include <variant>

#include "cli/names.h"
#include "cli/npy.h"
#include "cli/number.h"
#include "cli/print.h"
#include "core/promotion.h"

namespace dyad::cli {
namespace {

using namespace detail;
using Input = std::variant<Number, HostArray>;

Input read_input(const std::string& text) {
  if (const auto number = Number::parse(text)) return *number;
  return read_npy(text);
}

DType own_type(const Input& input) {
  const auto* number = std::get_if<Number>(&input);
  return number != nullptr ? number->own_type() : std::get<HostArray>(input).type();
}

// The type that an input counts as, beside the other.
DType nominal_type(const Input& input, const Input& other) {
  const bool is_weak = std::holds_alternative<Number>(input) &&
                       (std::holds_alternative<HostArray>(other) || own_type(other) == DType::UInt64);
  return is_weak ? weak_type(own_type(input), own_type(other)) : own_type(input);
}

HostArray to_array(Input input, DType nominal, Op op, DType compute) {
  const auto* number = std::get_if<Number>(&input);
  if (number == nullptr) return std::get<HostArray>(std::move(input));
  if (is_float(compute)) return number->as(compute);
  if (is_float(nominal)) return number->as(DType::Float64);
  if (number->fits(nominal)) return number->as(nominal);
  if (op.family == Family::Bool) return number->for_comparison();
  throw std::runtime_error(fmt::format("{} does not fit in {}", number->text(), name_of(nominal)));
}

Shape broadcast(const Shape& x, const Shape& y) {
  Shape shape = x.size() >= y.size() ? x : y;
  const Shape& shorter = x.size() >= y.size() ? y : x;
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& extent = shape[shape.size() - shorter.size() + i];
    if (extent == 1) extent = shorter[i];
    if (shorter[i] != 1 && shorter[i] != extent) {
      throw std::runtime_error(fmt::format(
          "x has shape {} and y has shape {}, which do not broadcast together", to_string(x), to_string(y)));
    }
  }
  return shape;
}

// Fortran order if that is the order of every input that has one.
char result_order(const HostArray& x, const HostArray& y) {
  const auto is = [](const HostArray& array, char order) {
    return array.shape().size() > 1 && array.order() == order;
  };
  return (is(x, 'f') || is(y, 'f')) && !is(x, 'c') && !is(y, 'c') ? 'f' : 'c';
}

std::vector<double> parse_extras(const std::vector<std::string>& texts, const NamedOp& row) {
  if (texts.size() > row.op.extras.count) {
    throw std::runtime_error(fmt::format("{} takes {} extra parameter{}, but --extra gave {}", row.name,
                                         row.op.extras.count, row.op.extras.count == 1 ? "" : "s",
                                         texts.size()));
  }
  std::vector<double> extras;
  for (const std::string& text : texts) {
    const auto number = Number::parse(text);
    if (!number) throw std::runtime_error(fmt::format("--extra takes numbers, and '{}' is not one", text));
    extras.push_back(number->approximate());
  }
  return extras;
}

}  // namespace

void run(const RunOptions& options) {
  const auto [row, swaps_operands] = parse_op(options.op);
  const DType chosen_type = options.dtype ? parse_dtype(*options.dtype) : DType::None;
  const std::vector<double> extras = parse_extras(options.extras, row);
  Input first = read_input(options.x);
  Input second = read_input(options.y);

  Types types{nominal_type(first, second), nominal_type(second, first), chosen_type};
  if (types.z == DType::None) types.z = result_type(row.op, types.x, types.y);
  const DType compute =
      row.op.family == Family::Int ? types.x : compute_type(row.op.rule, types, !extras.empty());
  const HostArray x = to_array(std::move(first), types.x, row.op, compute);
  const HostArray y = to_array(std::move(second), types.y, row.op, compute);

  HostArray z(types.z, broadcast(x.shape(), y.shape()), result_order(x, y));
  execute(options.device, row, swaps_operands ? y : x, swaps_operands ? x : y, z, extras);
  if (options.output) {
    write_npy(*options.output, z);
  } else {
    fmt::print("{}\n", format_array(z));
  }
}

}  // namespace dyad::cli
