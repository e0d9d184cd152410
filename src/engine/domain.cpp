#include "engine/domain.h"

#include <ops/convert.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace dyad::detail {
namespace {

int64_t bytes_along(const ShapeRef& operand, int axis) {
  return operand.extents[axis] == 1 ? 0 : operand.strides[axis] * size_of(operand.type);
}

int64_t bytes_touched(const ShapeRef& operand) {
  int64_t bytes = size_of(operand.type);
  for (int axis = 0; axis < operand.rank; ++axis)
    bytes *= bytes_along(operand, axis) == 0 ? 1 : operand.extents[axis];
  return bytes;
}

// Compares two axes by the strides of the largest operand that moves along both.
class MemoryOrder {
 public:
  explicit MemoryOrder(std::span<const ShapeRef> operands) : operands_(operands.begin(), operands.end()) {
    std::ranges::stable_sort(operands_, std::greater(), bytes_touched);
  }

  [[nodiscard]] bool is_faster(int axis, int other) const {
    for (const ShapeRef& operand : operands_) {
      const int64_t own = absolute(bytes_along(operand, axis));
      const int64_t others = absolute(bytes_along(operand, other));
      if (own != 0 && others != 0 && own != others) return own < others;
    }
    return axis > other;
  }

 private:
  std::vector<ShapeRef> operands_;
};

OperandAxes axes_along(const ShapeRef& operand, const Domain& domain, const std::vector<int>& order) {
  OperandAxes axes;
  axes.start();
  for (const int axis : order) axes.append(domain.extents[axis], bytes_along(operand, axis));
  axes.finish();
  return axes;
}

template <class T>
uint64_t identity_as(OpId op) {
  using Limits = std::numeric_limits<T>;
  const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T lowest = Limits::has_infinity ? -highest : Limits::lowest();
  const T identity = op == OpId::Add           ? T{0}
                     : op == OpId::Multiply    ? T{1}
                     : op == OpId::MaxPairwise ? lowest
                                               : highest;
  return std::bit_cast<UnsignedOfSize<sizeof(T)>>(identity);
}

}  // namespace

bool Domain::reduces(int axis) const { return std::ranges::count(reduced, axis) > 0; }

int64_t Domain::group_size() const {
  if (std::ranges::any_of(reduced, [&](int axis) { return extents[axis] == 0; })) return 0;
  int64_t size = 1;
  // Only an empty domain, with no group at all, can overflow this.
  for (const int axis : reduced) {
    if (__builtin_mul_overflow(size, extents[axis], &size)) return 1;
  }
  return size;
}

std::vector<int64_t> Domain::result_extents(bool keeps_axes) const {
  std::vector<int64_t> result;
  for (int axis = 0; axis < std::ssize(extents); ++axis) {
    if (keeps_axes || !reduces(axis)) result.push_back(reduces(axis) ? 1 : extents[axis]);
  }
  return result;
}

bool Domain::is_per_group(const ShapeRef& operand) const {
  return std::ranges::all_of(reduced, [&](int axis) { return operand.extents[axis] == 1; });
}

DomainPlan::DomainPlan(const Domain& domain, std::span<const ShapeRef> operands)
    : group_size(domain.group_size()) {
  const MemoryOrder order(operands);
  std::vector<int> kept;
  for (int axis = 0; axis < std::ssize(domain.extents); ++axis) {
    if (domain.reduces(axis) || domain.extents[axis] == 1) continue;
    group_count *= domain.extents[axis];
    // The operands may disagree, so this is no order that std::sort could take.
    kept.insert(std::ranges::find_if(kept, [&](int other) { return order.is_faster(axis, other); }), axis);
  }
  for (const ShapeRef& operand : operands) {
    of_group.push_back(axes_along(operand, domain, kept));
    in_group.push_back(axes_along(operand, domain, domain.reduced));
  }

  // Groups that come in short pieces, as the windows of an image do, are better taken side by side.
  constexpr int64_t kShortestPiece = 8;
  const auto has_short_pieces = [&](const OperandAxes& axes) {
    return axes.rank > 1 && axes.axis[0].extent < kShortestPiece && group_count >= kShortestPiece;
  };
  const auto fastest =
      std::ranges::find_if(domain.reduced, [&](int axis) { return domain.extents[axis] > 1; });
  is_along = kept.empty() || (fastest != domain.reduced.end() && order.is_faster(*fastest, kept.front()) &&
                              std::ranges::none_of(in_group, has_short_pieces));
}

uint64_t identity_of(OpId op, DType type) {
  switch (type) {
    case DType::Float32: return identity_as<float>(op);
    case DType::Float64: return identity_as<double>(op);
    case DType::Int32: return identity_as<int32_t>(op);
    case DType::UInt32: return identity_as<uint32_t>(op);
    case DType::Int64: return identity_as<int64_t>(op);
    case DType::UInt64: return identity_as<uint64_t>(op);
    default: DYAD_UNREACHABLE();
  }
}

}  // namespace dyad::detail
