#include "array/rules.h"

#include <fmt/format.h>
#include <ops/promotion.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/shapes.h"

namespace dyad::detail {
namespace {

bool holds_extra(DType type, double extra) {
  if (type == DType::Float32)
    return !std::isfinite(extra) || std::abs(extra) <= std::numeric_limits<float>::max();
  if (type == DType::Float64) return true;
  return extra == std::trunc(extra) &&
         (type == DType::Int64 ? extra >= -0x1p63 && extra < 0x1p63 : extra >= 0 && extra < 0x1p64);
}

void require_extras_to_fit(const Op& op, const CallTypes& call, std::span<const double> extras) {
  const DType type = extra_type(op.family, call.types, DType::Float64, call.compute);
  // An op with a condition ends in an unused extra, a tolerance and the mode.
  const int tolerance = op.extras.has_mode ? op.extras.count - 2 : op.id == OpId::Epsilon ? 0 : -1;
  for (int i = 0; i < std::ssize(extras); ++i) {
    const bool is_value = !op.extras.has_mode || i < tolerance - 1 || i == tolerance;
    // Rounding a tolerance down changes no comparison with a whole distance.
    if (!is_value || holds_extra(type, extras[i]) || (i == tolerance && extras[i] >= 0)) continue;
    refuse(
        op.id,
        fmt::format(
            "the extra parameter {} does not fit in {}, which the op computes in; convert an operand to {}",
            extras[i], name_of(type), is_float(type) ? "float64" : "a float type"),
        Error::Cause::Value);
  }
}

// Gives the extents other than 1, and their count.
std::pair<Dims, size_t> without_ones(Extents shape) {
  Dims kept{};
  const auto* const end = std::remove_copy(shape.begin(), shape.end(), kept.begin(), 1);
  return {kept, end - kept.begin()};
}

}  // namespace

void require_sensible_types(const Op& op, const CallTypes& call, std::span<const double> extras) {
  const auto [x, y, z] = call.types;
  const bool has_float = is_float(x) || is_float(y);
  if (has_float && (is_bitwise(op.id) || op.family == Family::Int)) {
    refuse(op.id,
           fmt::format("{} is {}, but {} takes integers; convert it first{}",
                       mention(pairwise_name(is_float(x) ? kX : kY)), name_of(is_float(x) ? x : y),
                       op.family == Family::Int ? "an int op" : "a bitwise op",
                       op.id == OpId::LogicalXor ? ", or for a power write ** or pow" : ""),
           Error::Cause::Type);
  }
  if (z == DType::Bool && (op.kernel.owner == OpId::Subtract || op.id == OpId::Negative)) {
    refuse(
        op.id,
        "the result would be a bool, which cannot be negative; convert the bools to integers first, or use a "
        "logical op",
        Error::Cause::Type);
  }
  if (op.family == Family::Transform && op.rule != Rule::Copy && (has_float || op.rule == Rule::Real) &&
      !is_float(z))
    refuse_truncation(z);
  if (!extras.empty()) require_extras_to_fit(op, call, extras);
}

void refuse_truncation(DType z) {
  refuse(
      fmt::format(
          "the result is a float, which would lose its fraction in {}; write it to a float array, and then "
          "convert that if you mean to truncate",
          name_of(z)),
      Error::Cause::Type);
}

void require_pairing(const AnyArray& input, const AnyArray& z, OperandName input_name, OperandName z_name) {
  if (z.size() == 0 || input.size() == 1 || broadcasts(input.shape(), z.shape()) ||
      without_ones(input.shape()) == without_ones(z.shape()))
    return;
  refuse(fmt::format("{} has shape {}, which does not broadcast to {}'s shape {}{}", mention(input_name),
                     shape_text(input.shape()), mention(z_name), shape_text(z.shape()),
                     input.size() == z.size() ? "; transpose or reshape it to say which elements pair" : ""),
         Error::Cause::Shape);
}

void require_nested_axes(const AnyArray& z, OperandName name) {
  if (z.is_contiguous() || z.size() == 0) return;
  std::array<std::pair<int64_t, int64_t>, kMaxRank> axes;  // Each has a stride and an extent.
  size_t rank = 0;
  for (size_t axis = 0; axis < z.shape().size(); ++axis) {
    if (z.shape()[axis] > 1) axes[rank++] = {absolute(z.strides()[axis]), z.shape()[axis]};
  }
  std::ranges::sort(std::span(axes).first(rank));
  int64_t reach = 0;
  for (const auto& [stride, extent] : std::span(axes).first(rank)) {
    if (stride <= reach) {
      refuse(fmt::format(
                 "{} has shape {} and strides {}, so its elements may overwrite each other; write to a copy",
                 mention(name), shape_text(z.shape()), shape_text(z.strides())),
             Error::Cause::Overlap);
    }
    reach += stride * (extent - 1);
  }
}

}  // namespace dyad::detail
