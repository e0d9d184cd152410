#include "cli/run.h"

#include <fmt/format.h>

#include <cstring>
#include <variant>

#include "cli/names.h"
#include "cli/npy.h"
#include "cli/number.h"

namespace dyad::cli {
namespace {

using namespace detail;
using Input = std::variant<Number, HostArray>;

Input read_input(const std::string& text) {
  if (const auto number = parse_number(text)) return *number;
  return read_npy(text);
}

Side side_of(const Input& input) {
  const auto* number = std::get_if<Number>(&input);
  return number != nullptr ? Side{.number = *number} : Side{std::get<HostArray>(input).type()};
}

HostArray to_array(Input input, const Constant& constant) {
  if (auto* array = std::get_if<HostArray>(&input)) return std::move(*array);
  HostArray array(constant.type, {});
  std::memcpy(array.data(), &constant.storage, array.bytes());
  return array;
}

HostArray result_for(DType type, const HostArray& x, const HostArray& y) {
  const ShapeInfo info = result_shape_info(type, std::array{x.shape_info().data(), y.shape_info().data()});
  return {type, Shape(extents_of(info).begin(), extents_of(info).end()), order_of(info)};
}

std::vector<double> parse_extras(const std::vector<std::string>& texts, const NamedOp& row) {
  refuse_surplus_extras(row.op.id, texts.size());
  std::vector<double> extras;
  for (const std::string& text : texts) {
    const auto number = parse_number(text);
    if (!number) throw std::runtime_error(fmt::format("--extra takes numbers, and '{}' is not one", text));
    extras.push_back(number->real);
  }
  return extras;
}

}  // namespace

void run(const RunOptions& options) {
  if (options.output == "-")
    throw std::runtime_error(
        "-o takes a file: name /dev/stdout for standard output, or ./- for a file called -");
  const auto [row, swaps_operands] = parse_op(options.op);
  const DType chosen_type = options.dtype ? parse_dtype(*options.dtype) : DType::None;
  const std::vector<double> extras = parse_extras(options.extras, row);
  Input first = read_input(options.x);
  Input second = read_input(options.y);

  const Settled types =
      settle_types(row.op.id, side_of(first), side_of(second), chosen_type, !extras.empty());
  const HostArray x = to_array(std::move(first), types.constant[kX]);
  const HostArray y = to_array(std::move(second), types.constant[kY]);

  HostArray z = result_for(types.z, x, y);
  execute(options.device, row, swaps_operands ? y : x, swaps_operands ? x : y, z, extras);
  if (options.output) {
    write_npy(*options.output, z);
  } else {
    fmt::print("{}\n", format_array(z.data(), z.shape_info().data()));
  }
}

}  // namespace dyad::cli
