#include "workloads.h"

#include <dyad/dyad.h>

#include <functional>
#include <numeric>
#include <random>
#include <stdexcept>

namespace dyad::bench {

size_t View::storage_bytes() const {
  int64_t last = offset;
  for (size_t axis = 0; axis < extents.size(); ++axis) last += (extents[axis] - 1) * strides[axis];
  return static_cast<size_t>((last + 1) * size_of(type));
}

std::vector<char> View::make_pattern() const {
  std::vector<double> values(std::min<size_t>(storage_bytes() / size_of(type), 100'003));
  std::vector<char> pattern(values.size() * size_of(type));
  std::mt19937_64 random(storage_bytes() + static_cast<size_t>(high));
  std::ranges::generate(values, [&] { return std::uniform_real_distribution(low, high)(random); });

  const Shape length{static_cast<int64_t>(values.size())};
  const ShapeInfo from = make_shape_info(DType::Float64, length);
  const ShapeInfo to = make_shape_info(type, length);
  if (dyad_exec(DYAD_TRANSFORM, sd::pairwise::CopyPws, values.data(), from.data(), values.data(), from.data(),
                pattern.data(), to.data(), nullptr, 0) != DYAD_OK) {
    throw std::runtime_error(dyad_last_error());
  }
  return pattern;
}

std::vector<char> View::make_storage() const {
  std::vector<char> storage = make_pattern();
  const size_t period = storage.size();
  storage.resize(storage_bytes());
  for (size_t done = period; done < storage.size(); done *= 2) {
    std::copy_n(storage.data(), std::min(done, storage.size() - done), storage.data() + done);
  }
  return storage;
}

double Workload::bytes() const {
  double total = 0;
  for (const View* view : {&x, &y, &z}) {
    const auto gaps =
        view->strides.empty() ? 1 : std::ranges::min(view->strides);  // they share its cache lines
    total += static_cast<double>(gaps) *
             std::accumulate(view->extents.begin(), view->extents.end(), 1.0, std::multiplies<>()) *
             size_of(view->type);
  }
  return total;
}

View dense(DType type, const Shape& extents, const std::vector<size_t>& order) {
  View view{type, extents, Shape(extents.size())};
  int64_t step = 1;
  for (size_t i = extents.size(); i-- > 0;) {
    const size_t axis = order.empty() ? i : order[i];
    view.strides[axis] = step;
    step *= extents[axis];
  }
  return view;
}

std::vector<Workload> workloads(int64_t side) {
  using enum DType;
  using enum OpId;
  const Shape square{side, side};
  const Shape odd{(side * 3 / 4) | 7, (side * 3 / 4) | 7};
  const Shape cube{std::max<int64_t>(2, side * side / 96 / 200), 96, 200};
  const Shape pixels{side * side / 3, 3};
  const auto c = [&](DType type) { return dense(type, square); };
  const auto f = [&](DType type) { return dense(type, square, {1, 0}); };
  const auto scalar = [](DType type, double value) { return dense(type, {}).between(value, value + 1e-12); };
  const auto window = [&](DType type) { return View{type, square, {side + 37, 1}, 5}; };
  const auto shifted = [&](DType type, int64_t offset) { return View{type, square, {side, 1}, offset}; };
  const Shape images{std::max<int64_t>(1, side * side / 64 / 56 / 56), 64, 56, 56};
  const View every_other{Float32, square, {2 * side, 2}};
  const View single = c(Float32);
  const View wide_integers = c(Int32).between(-1e9, 1e9);

  std::vector<Workload> all{
      {"add f32", Add, single, single, single},
      {"add i8", Add, c(Int8), c(Int8), c(Int8)},
      {"add f32, all F", Add, f(Float32), f(Float32), f(Float32)},
      {"scalar / f32", ReverseDivide, single, scalar(Float32, 1.7), single},
      {"f16 * f32 scalar", Multiply, c(Float16), scalar(Float32, 1.7), c(Float16)},
      {"pow f32", Pow, single, single.between(-3, 3), single},
      {"pow f16", Pow, c(Float16), c(Float16).between(-3, 3), c(Float16)},
      {"pow f64", Pow, c(Float64), c(Float64).between(-3, 3), c(Float64)},
      {"f32 ** 2", Pow, single.between(-9, 9), scalar(Float32, 2), single},
      {"f32 ** 3", Pow, single.between(-9, 9), scalar(Float32, 3), single},
      {"f32 ** 0.5", Pow, single, scalar(Float32, 0.5), single},
      {"f32 ** 5, either sign", Pow, single.between(-9, 9), scalar(Float32, 5), single},
      {"i32 // scalar", FloorDiv, wide_integers, scalar(Int32, 7), c(Int32)},
      {"i64 // scalar", FloorDiv, c(Int64).between(-1e17, 1e17), scalar(Int64, 7), c(Int64)},
      {"i16 // scalar", FloorDiv, c(Int16).between(-3e4, 3e4), scalar(Int16, 7), c(Int16)},
      {"floormod i64", FloorMod, c(Int64).between(-1e17, 1e17), c(Int64).between(1, 1e6), c(Int64)},
      {"add f32, step 2", Add, every_other, every_other, single},
      {"f32 + row", Add, single, dense(Float32, {side}), single},
      {"f16 / column", Divide, c(Float16), dense(Float16, {side, 1}), c(Float16)},
      {"bf16 * channel", Multiply, dense(BFloat16, images), dense(BFloat16, {64, 1, 1}),
       dense(BFloat16, images)},
      {"pow f32, z transposed", Pow, single, single.between(-3, 3), f(Float32)},
      {"outer product f32", Multiply, dense(Float32, {side, 1}), dense(Float32, {side}), single},
      {"f32 + f16 transposed", Add, single, f(Float16), single},
      {"add f32, z transposed", Add, single, single, f(Float32)},
      {"add f32, axes (2,0,1)", Add, dense(Float32, cube), dense(Float32, cube, {2, 0, 1}),
       dense(Float32, cube)},
      {"add f32, axes (1,2,0)", Add, dense(Float32, cube, {1, 2, 0}), dense(Float32, cube),
       dense(Float32, cube)},
      {"add f32, axes (1,0,2)", Add, dense(Float32, cube), dense(Float32, cube, {1, 0, 2}),
       dense(Float32, cube)},
      {"f32 (n,3) / (n,1)", Divide, dense(Float32, pixels), dense(Float32, {pixels[0], 1}),
       dense(Float32, pixels)},
      {"f32 (n,3) + planar", Add, dense(Float32, pixels), dense(Float32, pixels, {1, 0}),
       dense(Float32, pixels)},
      {"f32 odd + row", Add, dense(Float32, odd), dense(Float32, {odd[1]}), dense(Float32, odd)},
  };
  for (const DType type : {Int8, Float16, Float32, Float64}) {
    const std::string add = std::string("add ") + name_of(type);
    all.push_back({add + ", y transposed", Add, c(type), f(type), c(type)});
    all.push_back(
        {add + ", odd, y transposed", Add, dense(type, odd), dense(type, odd, {1, 0}), dense(type, odd)});
    all.push_back({add + ", all misaligned", Add, shifted(type, 1), shifted(type, 2), shifted(type, 3)});
    all.push_back({add + ", windows", Add, window(type), window(type), c(type)});
    all.push_back({add + ", z a window", Add, c(type), c(type), window(type)});
    all.push_back({add + ", (n,3) + (3)", Add, dense(type, pixels), dense(type, {3}), dense(type, pixels)});
  }
  return all;
}

}  // namespace dyad::bench
