// Reductions through the C++ interface. It is built into the tests of both devices.
#include <cmath>
#include <dyad/dyad.hpp>
#include <numeric>
#include <random>

#include "support/typed_arrays.h"

namespace dyad::typed_test {
namespace {

template <class T>
Array<T> uniform(const Shape& shape, double low, double high) {
  std::mt19937_64 random(shape.back());
  const auto array = Array<T>::empty(shape);
  std::generate_n(array.data(), array.size(),
                  [&] { return static_cast<T>(std::uniform_real_distribution(low, high)(random)); });
  return array.to(device());
}

TEST_CASE("the reductions have NumPy's values and types", "[fused][reductions]") {
  const auto x = array_of<int8_t>({3, 100, 100, -1, 0, 100}).reshape({2, 3});
  CHECK(holds<int64_t>(sum(x), {302}));
  CHECK(sum(x).shape().empty());
  CHECK(holds<int64_t>(sum(x, Axes{0}), {2, 100, 200}));
  CHECK(sum(x, Axes{-1}.kept()).shape() == Shape{2, 1});
  CHECK(sum(x, Axes{}).shape() == Shape{2, 3});
  CHECK(holds<int64_t>(prod(x, Axes{1}), {30000, 0}));
  CHECK(holds<uint64_t>(sum(array_of<uint8_t>({255, 255})), {510}));
  CHECK(holds<int64_t>(sum(x > 0), {4}));
  CHECK(holds<double>(mean(x, Axes{0}), {1, 50, 100}));
  CHECK(holds<double>(var(x, Axes{0}), {4, 2500, 0}));
  CHECK(holds<double>(var(x, Axes{0}, Ddof{1}), {8, 5000, 0}));
  CHECK(holds<double>(dyad::std(x, Axes{0}), {2, 50, 0}));
  CHECK(holds<int8_t>(max(x), {100}));
  CHECK(holds<int8_t>(min(x, Axes{1}), {3, -1}));
  CHECK(holds<int64_t>(argmax(x, Axes{1}), {1, 2}));
  CHECK(holds<int64_t>(argmin(x.transposed()), {1}));
  CHECK(holds<bool>(any(x < 0, Axes{1}), {false, true}));
  CHECK(holds<bool>(all(x, Axes{0}), {true, false, true}));
}

TEST_CASE("reductions keep NumPy's rules for NaNs, zeros and empty arrays", "[fused][reductions]") {
  const auto x = array_of<float>({1, NAN, 5, NAN});
  CHECK(max(x).to_string() == "nan");
  CHECK(min(x).to_string() == "nan");
  CHECK(holds<int64_t>(argmax(x), {1}));
  CHECK(holds<int64_t>(argmin(x), {1}));
  CHECK(holds<bool>(all(x), {true}));
  CHECK(max(array_of<float>({-0.0, 0, -0.0})).to_string() == "0");
  CHECK(sum(array_of<float>({-0.0, -0.0})).to_string() == "0");
  CHECK(sum(array_of<double>({-0.0, -0.0}), Axes{}).to_string() == "[0, 0]");
  const auto none = Array<float>::empty({2, 0}, device());
  CHECK(sum(none, Axes{1}).to_string() == "[0, 0]");
  CHECK(prod(none).to_string() == "1");
  CHECK(mean(none).to_string() == "nan");
  CHECK(var(array_of<float>({2}), Ddof{1}).to_string() == "nan");
  CHECK(holds<bool>(all(none), {true}));
  CHECK(holds<bool>(any(none), {false}));
  CHECK(max(none, Axes{0}).shape() == Shape{0});
}

TEST_CASE("an output's type widens the accumulator", "[fused][reductions]") {
  const auto x = array_of<float>({0x1p24, 1, 1, 0});
  const auto z = Array<double>::empty({}, device());
  sum(x, z);
  CHECK(holds<double>(z, {0x1p24 + 2}));
  CHECK(holds<float>(sum(x), {0x1p24}));
  const auto rounded = Array<float>::empty({}, device());
  sum(array_of<int64_t>({(1LL << 40) + 1, -(1LL << 40)}), rounded);
  CHECK(holds<float>(rounded, {1}));
  CHECK(sum(array_of<float16>({2048, 1, 1, 0})).to_string() == "2050");
}

TEST_CASE("a bad reduction is refused with nothing written", "[fused][reductions]") {
  const auto x = array_of<float>({1, 2, 3, 4, 5, 6}).reshape({2, 3});
  const auto z = array_of<float>({7, 7, 7});
  CHECK_THROWS_WITH(sum(x, Axes{2}, z), "sum: axis 2 is out of range for an array of shape (2, 3)");
  CHECK_THROWS_WITH(sum(x, Axes{-3}, z), says("axis -3 is out of range"));
  CHECK_THROWS_WITH(mean(x, Axes{1, -1}, z), "mean: axis 1 is repeated");
  CHECK_THROWS_WITH(sum(x, Axes{1}, z), "z has shape (3,), but its result has shape (2,)");
  CHECK_THROWS_WITH(sum(x, z), "z has shape (3,), but its result has shape ()");
  CHECK_THROWS_WITH(max(x.slice(0, 0, 0), Axes{0}, z), says("max: axis 0 of the shape (0, 3) is empty"));
  CHECK_THROWS_WITH(mean(x, Axes{0}, array_of<int>({0, 0, 0})), says("would lose its fraction"));
  const auto narrow = Array<int8_t>::empty({}, device());
  CHECK_NOTHROW(argmax(uniform<float>({128}, 0, 1), narrow));
  CHECK_THROWS_WITH(argmax(uniform<float>({129}, 0, 1), narrow),
                    says("as large as 128, which int8 cannot hold"));
  const auto centred = fuse<float>([](auto a) { return a - mean(a, Axes{1}); });
  CHECK_THROWS_WITH(centred(x, x),
                    says("step 1: its operands have the shapes (2, 3) and (2,), which do not broadcast"));
  CHECK(holds<float>(z, {7, 7, 7}));
  CHECK(holds<float>(x, {1, 2, 3, 4, 5, 6}));
}

TEST_CASE("a long sum is accurate along every axis, and a variance keeps its digits",
          "[fused][reductions][threads]") {
  constexpr int64_t kLength = 300001;
  const auto x = uniform<float>({kLength, 2}, 1e4 - 1.7, 1e4 + 1.7);  // Its deviation is about 1.
  const std::vector<float> first = x.select(1, 0).to_vector();
  const long double total = std::accumulate(first.begin(), first.end(), 0.0L);
  long double squares = 0;
  for (const float value : first) squares += (value - total / kLength) * (value - total / kLength);
  const auto rows = x.transposed().to(device());
  for (const auto& [array, axis] : {std::pair<View<float>, int>{x, 0}, {rows, 1}}) {
    CHECK(std::abs(sum(array, Axes{axis}).to_vector().front() - total) <= 2 * 0x1p-23 * total);
    CHECK(std::abs(var(array, Axes{axis}).to_vector().front() * kLength / squares - 1) < 1e-5);
  }
  CHECK(sum(x, Axes{0}).to_vector() == sum(rows, Axes{1}).to_vector());
}

TEST_CASE("softmax and layer norm have the bits of their steps, for any length of row",
          "[fused][reductions][shared]") {
  const auto softmax = [](auto x) {
    const auto e = exp(x - max(x, Axes{-1}.kept()));
    return e / sum(e, Axes{-1}.kept());
  };
  const auto layer_norm = [](auto x, auto gain) {
    return (x - mean(x, Axes{-1}.kept())) / sqrt(var(x, Axes{-1}.kept()) + 1e-5) * gain;
  };
  const Shape shape = GENERATE(Shape{700, 3}, Shape{37, 128}, Shape{5, 769}, Shape{3, 9000}, Shape{2, 40000});
  const bool is_transposed = GENERATE(false, true);
  CAPTURE(shape, is_transposed);
  const View<float> x = is_transposed
                            ? View<float>(uniform<float>({shape[1], shape[0]}, -60, 60).transposed())
                            : uniform<float>(shape, -60, 60);
  const auto gain = uniform<float>({shape[1]}, 0, 2);
  CHECK((fuse<float, float>(layer_norm)(x, gain).to_vector() == layer_norm(x, gain).to_vector()));
  const std::vector<float> wanted = softmax(x).to_vector();
  fuse<float>(softmax)(x, x);
  CHECK((x.to_vector() == wanted));
}

TEST_CASE("a formula's outputs may have different shapes, and may be its inputs", "[fused][reductions]") {
  const auto step = fuse<float, float>([](auto old, auto total) {
    const auto next = old * 2;
    return std::tuple(next, max(abs(next - old)), total + sum(old, Axes{0}));
  });
  const auto x = array_of<float>({1, 2, 3, -4}).reshape({2, 2});
  const auto total = array_of<float>({10, 20});
  const auto change = Array<float>::empty({}, device());
  step(x, total, x, change, total);
  CHECK(holds<float>(x, {2, 4, 6, -8}));
  CHECK(holds<float>(change, {4}));
  CHECK(holds<float>(total, {14, 18}));
  step.batch().add(x, total, x, change, total).add(x, total, x, change, total).run();
  CHECK(holds<float>(total, {38, 6}));
  CHECK(holds<float>(change, {16}));
}

TEST_CASE("an input is reduced before an output is written over it", "[fused][reductions]") {
  const Shape shape{1024, 1024};
  const auto x = uniform<float>(shape, 0, 1);
  const auto a = uniform<float>(shape, 2, 3);
  const Axes axes{GENERATE(0, 1)};
  const std::vector<float> wanted = sum(x, axes).to_vector();
  const auto sums = Array<float>::empty({1024}, device());
  fuse<float, float, float>([&](auto old, auto b, auto c) { return std::tuple(b + c, sum(old, axes)); })(
      x, a, a, x, sums);
  CHECK((sums.to_vector() == wanted));
  CHECK(holds<bool>(all(x == a + a), {true}));
}

TEST_CASE("a sum over runs has the bits of a sum over the same elements in one row", "[fused][reductions]") {
  const int64_t images = GENERATE(2, 37);
  const int64_t channels = GENERATE(3, 70);
  const int64_t pixels = GENERATE(16, 48, 272, 576, 1024, 4096 + 64);
  CAPTURE(images, channels, pixels);
  const auto x = uniform<float>({images, channels, pixels}, -1, 1);
  const auto rows = x.permute({1, 0, 2}).to(device()).reshape({channels, -1});
  CHECK((sum(x, Axes{0, 2}).to_vector() == sum(rows, Axes{1}).to_vector()));
}

TEST_CASE("a number fills an output beside a reduction, unless it would lose its fraction",
          "[fused][reductions]") {
  const auto x = array_of<int>({1, 2});
  const auto total = Array<int>::empty({}, device());
  const auto filled = array_of<int>({0, 0, 0});
  const auto run = [&](auto number) {
    Formula formula(1);
    const std::array results{formula.add_step(Reduction::Sum, std::array{0}),
                             formula.add_number(Number::of(number))};
    AnyFused(formula, results)
        .run(std::array<ArrayOrNumber, 1>{x.any()}, std::array{&total.any(), &filled.any()}, {});
  };
  run(7);
  CHECK_THROWS_WITH(run(2.5), says("would lose its fraction"));
  CHECK(holds<int>(total, {3}));
  CHECK(holds<int>(filled, {7, 7, 7}));
}

TEST_CASE("a reduction takes windows that overlap", "[fused][reductions]") {
  const auto image = uniform<float>({40, 41}, 0, 1);
  const View<float> windows(image.data(), {38, 39, 3, 3}, {41, 1, 41, 1}, device());
  const auto wanted = image.slice(0, 0, 38).slice(1, 0, 39).to(device());
  for (int i = 1; i < 9; ++i) maximum(wanted, windows.select(3, i % 3).select(2, i / 3), wanted);
  CHECK((max(windows, Axes{2, 3}).to_vector() == wanted.to_vector()));
}

TEST_CASE("reductions take more than 2^31 elements", "[.long][huge]") {
  constexpr int64_t kSide = 66001;
  const auto x = Array<uint8_t>::empty({kSide, kSide}, device());
  x.assign(1);
  x.select(0, kSide - 2).select(0, 7).assign(3);
  CHECK(holds<uint64_t>(sum(x), {kSide * kSide + 2}));
  CHECK(holds<int64_t>(argmax(x), {(kSide - 2) * kSide + 7}));
  CHECK(holds<int64_t>(argmax(sum(x, Axes{0})), {7}));
  CHECK(holds<int64_t>(argmax(max(x, Axes{1})), {kSide - 2}));
  const auto pairs = x.reshape({-1}).slice(0, 1, kSide * kSide).reshape({-1, 2});
  CHECK(holds<uint64_t>(sum(max(pairs, Axes{1})), {kSide * kSide / 2 + 2}));
}

}  // namespace
}  // namespace dyad::typed_test
