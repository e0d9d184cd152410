#include "engine/tads.h"

#include <fmt/format.h>
#include <loops/plan/overlap.h>
#include <loops/plan/tads.h>

#include "engine/shape_info_builder.h"

namespace dyad::detail {
namespace {

// Multiplies out a range that counts `count` parts of z, each of this length.
Range elements_of(OpId op, Range range, int64_t count, int64_t length, const char* parts) {
  if (range.start > range.stop || range.stop > static_cast<uint64_t>(count))
    refuse(op,
           fmt::format("the range [{}, {}) is not within z's {} {}", range.start, range.stop, count, parts));
  return {range.start * static_cast<uint64_t>(length), range.stop * static_cast<uint64_t>(length)};
}

// A request whose shape infos are its own.
struct Views {
  Request request;
  ShapeInfo info[kOperandCount];

  Views(const Request& given, Types types) : request(given) {
    for (const auto& [i, type] : {std::pair{kX, types.x}, {kY, types.y}, {kZ, types.z}})
      request.stated[i] = type;
  }
  Views(const Views&) = delete;
  Views& operator=(const Views&) = delete;

  void set(int operand, const AxisList& outer, const AxisList& inner) {
    write_view(outer, inner, info[operand].data());
    request.shape_info[operand] = info[operand].data();
  }
};

AxisList list_of(int64_t extent = 1, int64_t stride = 0) {
  AxisList list;
  list.clear();
  list.add(extent, stride);
  return list;
}

// Whether writing one of z's TADs could change an input that a later one reads.
bool writes_an_input(const TadSplit& split, const Request& request, Range range) {
  const Tads& z = split.tads[kZ];
  for (const int i : {kX, kY}) {
    const Tads& input = split.tads[i];
    const int64_t distance = distance_between(request.data[kZ], request.data[i]);
    if (!spans_meet(split.operand[i], split.operand[kZ], distance)) continue;
    if (distance != 0 || size_of(split.operand[i].type) != size_of(split.operand[kZ].type)) return true;
    for (int64_t at = 0; at < split.length_of_each(); ++at) {
      if (input.inner.offset_of(at) != z.inner.offset_of(at)) return true;
    }
    for (auto tad = static_cast<int64_t>(range.start); tad < static_cast<int64_t>(range.stop); ++tad) {
      if (input.start_of(tad) != z.start_of(tad)) return true;
    }
  }
  return false;
}

// Offsets that follow no pattern take a call for each TAD.
void run_one_by_one(const Op& op, const TadSplit& split, const Request& request, Range range, bool has_range,
                    const TadDevice& device) {
  for (int i = 0; i < kOperandCount; ++i)
    throw_if(check_pointer(request.data[i], split.operand[i].type, i), op.id);
  const auto start_of = [&](int i, uint64_t tad) {
    return static_cast<const char*>(request.data[i]) +
           split.tads[i].start_of(static_cast<int64_t>(tad)) * size_of(split.operand[i].type);
  };
  // If z overlaps an input, the results wait in a buffer until all have been computed.
  const DType z_type = split.operand[kZ].type;
  const auto bytes_each = static_cast<size_t>(split.length_of_each()) * size_of(z_type);
  const auto buffer = writes_an_input(split, request, range)
                          ? device.allocate(bytes_each * (range.stop - range.start))
                          : nullptr;
  const auto in_buffer = [&](uint64_t tad) {
    return static_cast<char*>(buffer.get()) + (tad - range.start) * bytes_each;
  };
  const AxisList dense = list_of(split.length_of_each(), 1);

  // A call with a range stays on the calling thread.
  const Range one_tad{0, static_cast<uint64_t>(split.length_of_each())};
  const Range* const whole = has_range ? &one_tad : nullptr;

  Views one(request, split.types());
  for (int i = 0; i < kOperandCount; ++i)
    one.set(i, list_of(), i == kZ && buffer ? dense : split.tads[i].inner);
  for (uint64_t tad = range.start; tad < range.stop; ++tad) {
    for (int i = 0; i < kOperandCount; ++i)
      one.request.data[i] = i == kZ && buffer ? in_buffer(tad) : start_of(i, tad);
    device.run(op, one.request, whole);
  }
  if (!buffer) return;

  Views copy({}, {z_type, z_type, z_type});
  for (int i = 0; i < kOperandCount; ++i) copy.set(i, list_of(), i == kZ ? split.tads[kZ].inner : dense);
  for (uint64_t tad = range.start; tad < range.stop; ++tad) {
    for (int i = 0; i < kOperandCount; ++i)
      copy.request.data[i] = i == kZ ? start_of(kZ, tad) : in_buffer(tad);
    device.run(kOp<OpId::CopyPws>, copy.request, whole);
  }
}

// Gives y the rank of z, with its axes at those in `dimension`.
AxisList spread_over(const ShapeRef& z, const ShapeRef& y, const TadRequest& request, OpId op) {
  Tads unused{list_of(), list_of(), nullptr, 0, 0};
  throw_if(cut_along_axes(z, kZ, request, unused), op);
  Dims strides{};
  // Axes of extent 1 are passed over on both sides, since libnd4j gives a vector the shape (1, n) too.
  AxisList own = list_of();
  own.add_all(y);
  int next = 0;
  for (const int axis : std::span(request.dimension, static_cast<size_t>(request.dimension_length))) {
    if (next < own.rank && own.extent[next] == z.extents[axis]) strides[axis] = own.stride[next++];
  }
  if (next != own.rank || y.length == 0) {
    refuse(op, fmt::format("y has shape {}, which does not match the axes in dimension of z's shape {}",
                           shape_text(extents_of(y)), shape_text(extents_of(z))));
  }
  AxisList spread = list_of();
  for (int axis = 0; axis < z.rank; ++axis) spread.add(z.extents[axis], strides[axis]);
  return spread;
}

}  // namespace

void run_tads(const Op& op, const TadRequest& request, const Range* range, const TadDevice& device) {
  TadSplit split;
  throw_if(split.read(request), op.id);
  throw_if(check_types(op.family, split.types()), op.id);
  if (split.count() == 0) return;
  const Range tads = range != nullptr ? *range : Range{0, static_cast<uint64_t>(split.count())};
  const Range elements = elements_of(op.id, tads, split.count(), split.length_of_each(), "TADs");

  const Offsets offsets =
      split.check_offsets(static_cast<int64_t>(tads.start), static_cast<int64_t>(tads.stop));
  if (offsets == Offsets::OutOfBounds) throw_if(fault(Cause::TadOutOfBounds, kZ), op.id);
  if (offsets == Offsets::Irregular)
    return run_one_by_one(op, split, request.arrays, tads, range != nullptr, device);

  Views views(request.arrays, split.types());
  for (int i = 0; i < kOperandCount; ++i) views.set(i, split.tads[i].outer, split.tads[i].inner);
  device.run(op, views.request, range != nullptr ? &elements : nullptr);
}

void run_loop_kind(const Op& op, const TadRequest& request, sd::LoopKind::Kind kind, Range range,
                   const TadDevice& device) {
  ShapeRef operand[kOperandCount];
  for (int i = 0; i < kOperandCount; ++i)
    throw_if(read_shape_info(request.arrays.shape_info[i], request.arrays.stated[i], i, operand[i]), op.id);
  const ShapeRef& z = operand[kZ];
  if (z.length == 0) return;

  Views views(request.arrays, {operand[kX].type, operand[kY].type, z.type});
  int64_t rows = 1;
  if (kind == sd::LoopKind::BROADCAST_SCALAR_X || kind == sd::LoopKind::BROADCAST_SCALAR_Y) {
    const int column = kind == sd::LoopKind::BROADCAST_SCALAR_X ? kX : kY;
    rows = operand[column].length;
    AxisList own = list_of();
    own.add_all(operand[column]);
    if (rows == 0 || z.length % rows != 0 || own.rank == kMaxRank)
      refuse(op.id, fmt::format("{} has {} elements, which do not divide z's {} into rows",
                                operand_name(column), rows, z.length));
    views.set(column, own, list_of(z.length / rows, 0));
  } else {
    const int leading_axes = kind == sd::LoopKind::BROADCAST_3D ? 1 : 2;
    for (int axis = 0; axis < std::min(leading_axes, z.rank); ++axis) rows *= z.extents[axis];
    if (operand[kY].rank != operand[kX].rank)
      views.set(kY, spread_over(z, operand[kY], request, op.id), list_of());
  }
  const Range elements = elements_of(op.id, range, rows, z.length / rows, "rows");
  device.run(op, views.request, &elements);
}

}  // namespace dyad::detail
