// Runs single, fused and batched calls on arrays, wherever they are.
#pragma once

#include <fmt/format.h>

#include <bit>

#include "api/dispatch.h"
#include "core/errors.h"
#include "core/op_lookup.h"
#include "jni_support.h"
#include "native_array.h"
#include "sections.h"

namespace dyad::jvm {

using detail::NamedOp;
using Arrays = std::span<const NativeArray* const>;  // some may be null

// A Java number comes as the 64 bits of an int64, a uint64 or a float64.
inline detail::Number to_number(DType type, int64_t bits) {
  if (type == DType::Int64) return detail::Number::of(bits);
  if (type == DType::UInt64) return detail::Number::of(static_cast<uint64_t>(bits));
  return detail::Number::of(std::bit_cast<double>(bits));
}

// An array, or else a number.
struct Input {
  const NativeArray* array = nullptr;
  detail::Number number{};

  [[nodiscard]] detail::Side side() const {
    return array != nullptr ? array->side() : detail::Side{.number = number};
  }
};

// That of the first array on a GPU, or else the host.
inline Place place_of(Arrays arrays) {
  for (const NativeArray* array : arrays) {
    if (array != nullptr && array->stream() != nullptr) return array->place();
  }
  return nullptr;
}

// Calls run(device) for the first of the arrays that is on a GPU, or else for the host. Results come first.
// An array's work is always in the order of its own stream, which is also where it is freed. So the other
// arrays' streams go before this call, and then wait for it.
template <class Run>
void run_beside(Arrays arrays, Run run) {
  const Place place = place_of(arrays);
  if (place == nullptr) return run(Device::cpu());
  const Stream& stream = *place;
  std::vector<const Stream*> others;
  for (const NativeArray* array : arrays) {
    const Stream* other = array == nullptr ? nullptr : array->stream();
    if (other == nullptr || other == &stream || std::ranges::count(others, other) > 0) continue;
    if (other->device() != stream.device()) {
      detail::refuse(fmt::format("the arrays are on GPUs {} and {}; copy them to one with to(stream)",
                                 stream.device(), other->device()));
    }
    others.push_back(other);
  }
  const DeviceScope scope(stream.device());
  for (const Stream* other : others) stream.follow(*other);
  const auto rejoin = [&] {
    for (const Stream* other : others) other->follow(stream);
  };
  try {
    run(Device::gpu(stream.get()));
  } catch (...) {
    rejoin();  // a batch may have launched some of its items
    throw;
  }
  rejoin();
}

// The engine's shortcut for small calls, without reading the shape infos again. It refuses nothing.
[[gnu::always_inline]] inline bool try_small(const NamedOp& row, const NativeArray& x, const NativeArray& y,
                                             const NativeArray& z) {
  const uint64_t length = z.row().length;
  return length != 0 && x.row().length == length && y.row().length == length &&
         detail::cpu::try_row(static_cast<int>(row.op.family), row.number, {x.type(), y.type(), z.type()},
                              {x.data(), y.data(), z.data()}, false, false, 0, length);
}

// Returns the result if `z` is null, and otherwise writes it there.
inline OwnedArray apply(const NamedOp& row, const Input& x, const Input& y, const NativeArray* z,
                        std::span<const double> extras = {}) {
  const detail::Settled settled =
      settle_types(row.op.id, x.side(), y.side(), z == nullptr ? DType::None : z->type(), !extras.empty());
  const dyad_input first = settled.input(kX, x.side());
  const dyad_input second = settled.input(kY, y.side());
  OwnedArray made;
  if (z == nullptr) {
    made = std::make_unique<NativeArray>(
        result_shape_info(settled.z, std::array{first.shape_info, second.shape_info}),
        place_of(std::array{x.array, y.array}));
    z = made.get();
  }
  run_beside(std::array{z, x.array, y.array},
             [&](Device device) { dispatch_op(device, row.op.id, first, second, z->input(), extras); });
  return made;
}

// `arrays` holds every z, then every x, then every y unless that is `number`.
inline void apply_batch(const NamedOp& row, Arrays arrays, const detail::Number* number,
                        std::span<const double> extras) {
  const size_t count = arrays.size() / (number == nullptr ? 3 : 2);
  std::vector<detail::Constant> constants(count);
  std::vector<dyad_operands> items(count);
  for (size_t i = 0; i < count; ++i) {
    const NativeArray& z = *arrays[i];
    const NativeArray& x = *arrays[count + i];
    if (number != nullptr)
      constants[i] =
          settle_types(row.op.id, x.side(), {.number = *number}, z.type(), !extras.empty()).constant[kY];
    const dyad_input y = number != nullptr ? constants[i].input() : arrays[2 * count + i]->input();
    items[i] = detail::operands_of(x.input(), y, z.input());
  }
  run_beside(arrays, [&](Device device) { dispatch_batch(device, row.op.id, items, extras); });
}

// Returns the result if `z` is null, and otherwise writes it there.
inline OwnedArray apply_fused(const detail::Formula& formula, int result,
                              std::vector<const NativeArray*> arrays, const NativeArray* z) {
  std::vector<DType> types(arrays.size());
  std::vector<dyad_input> given(arrays.size());
  std::vector<const int64_t*> infos(arrays.size());
  for (size_t i = 0; i < arrays.size(); ++i) {
    types[i] = arrays[i]->type();
    infos[i] = arrays[i]->shape_info();
    given[i] = arrays[i]->input();
  }
  const detail::BoundFormula bound = formula.bind(result, types, z == nullptr ? DType::None : z->type());
  OwnedArray made;
  if (z == nullptr) {
    made = std::make_unique<NativeArray>(result_shape_info(bound.result, infos), place_of(arrays));
    z = made.get();
  }
  arrays.insert(arrays.begin(), z);
  run_beside(arrays, [&](Device device) { dispatch_formula(device, bound, given, z->input()); });
  return made;
}

}  // namespace dyad::jvm
