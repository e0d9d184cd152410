// View, Array, the functions, fuse and Batch. It is built into the tests of both devices.
#include <dlpack/dlpack.h>
#include <dyad/format.h>

#include <cmath>
#include <dyad/dyad.hpp>
#include <numbers>
#include <sstream>

#include "support/typed_arrays.h"

namespace dyad::typed_test {
namespace {

using Floats = std::vector<float>;

Array<float> matrix() { return Array<float>::of({1, 2, 3, 4, 5, 6}, {2, 3}).to(device()); }

TEST_CASE("functions broadcast, and take a number on either side") {
  const auto x = array_of<float>({1, 2, 4});
  CHECK(holds<float>(dyad::pow(x, x), {1, 4, 256}));
  CHECK(holds<float>(2.0 / x, {2, 1, 0.5}));
  CHECK(holds<float>(dyad::pow(2, x), {2, 4, 16}));
  CHECK(holds<float>(dyad::ldexp(x, array_of<int32_t>({-1, 0, 3})), {0.5, 2, 32}));
  CHECK(holds<float>(matrix() - x, {0, 0, -1, 3, 3, 2}));
  CHECK(holds<float>(dyad::exec<sd::pairwise::Axpy>(x, 1, dyad::Extra{3}), {4, 7, 13}));
  CHECK(holds<float>(dyad::atan2(array_of<float>({0, 1}), 0), {0, std::numbers::pi_v<float> / 2}));
  CHECK(holds<int8_t>(1 << array_of<int8_t>({0, 3, 8}), {1, 8, 0}));
  CHECK(holds<bool>((x > 1) & (x < 3), {false, true, false}));
  CHECK(holds<int32_t>(array_of<int32_t>({-7, 7}) % 3, {-1, 1}));
  CHECK(holds<int32_t>(dyad::floor_mod(array_of<int32_t>({-7, 7}), 3), {2, 1}));
  CHECK((matrix().transposed() + 1).strides() == Shape{1, 3});
  CHECK((Array<float>::empty({0, 3}, device()) + x).shape() == Shape{0, 3});
}

TEST_CASE("the functions' result types follow NumPy 2") {
  const auto bytes = array_of<uint8_t>({200});
  CHECK(holds<int16_t>(bytes + array_of<int8_t>({100}), {300}));
  CHECK(holds<uint8_t>(bytes + 100, {44}));
  CHECK(holds<double>(bytes * 0.5F, {100}));
  CHECK(holds<uint64_t>(array_of<uint64_t>({UINT64_MAX - 14}) & array_of<int32_t>({255}), {241}));
  CHECK(holds<double>(dyad::ldexp(bytes, 1), {400}));
  CHECK(holds<bool>(bytes < 300, {true}));
  CHECK(holds<bool>(bytes > -1, {true}));
  CHECK(holds<int64_t>(array_of({true}) + 2, {3}));
  CHECK(holds<float>(array_of<float16>({1}) + array_of<bfloat16>({2}), {3}));
  CHECK(holds<float16>(array_of<float16>({40000}) / 160000, {0.25}));
  CHECK_THROWS_WITH(bytes + 300, says("Add: 300 does not fit in uint8"));
  CHECK_THROWS_WITH(array_of({true}) + UINT64_MAX, says("18446744073709551615 does not fit in int64"));
  CHECK(holds<bool>(array_of({true}) < UINT64_MAX, {true}));
}

TEST_CASE("a surplus extra parameter is refused") {
  const auto x = matrix();
  const auto surplus = says("Add: takes 0 extra parameters, but got 1");
  CHECK_THROWS_WITH(dyad::add(x, x, dyad::Extra{1}), surplus);
  CHECK_THROWS_WITH(dyad::Batch(sd::pairwise::Add, dyad::Extra{1}), surplus);
  CHECK_THROWS_WITH(dyad::fuse<float>([](auto a) { return dyad::add(a, a, dyad::Extra{1}); }), surplus);
}

TEST_CASE("a view keeps an array's elements alive") {
  const View<const float> sum = matrix() + 1;
  const View<float> crossed = View<float>(matrix() * 2).transposed();
  const auto other = matrix() * 0;  // would take freed memory
  CHECK(sum.to_vector() == Floats{2, 3, 4, 5, 6, 7});
  CHECK(crossed.to_vector() == Floats{2, 8, 4, 10, 6, 12});
}

// NOLINTBEGIN(bugprone-use-after-move, performance-move-const-arg, clang-analyzer-cplusplus.Move)
TEST_CASE("what has been moved from still works") {
  auto square = dyad::fuse<float>([](auto a) {
    const auto b = std::move(a);
    return a * b;
  });
  auto x = array_of<float>({3});
  CHECK(holds<float>(decltype(square)(std::move(square))(View<float>(std::move(x))), {9}));
  CHECK(holds<float>(square(x), {9}));
}
// NOLINTEND(bugprone-use-after-move, performance-move-const-arg, clang-analyzer-cplusplus.Move)

TEST_CASE("the standard math functions take the 16-bit floats") {
  using std::exp, std::pow;
  CHECK(pow(float16(2), float16(3)) == 8);
  CHECK(exp(bfloat16(0)) == 1);
}

TEST_CASE("an output may be given, of any type and layout") {
  const auto x = matrix();
  const auto z = Array<int32_t>::full({3, 2}, 9, device());
  dyad::multiply(x, 1.5, x, device().stream());
  z.transposed().assign(x);
  x /= 1.5;
  CHECK(holds<int32_t>(z, {1, 6, 3, 7, 4, 9}));
  dyad::exec<sd::pairwise::CopyPws>(x, 16777217, z.transposed());
  CHECK(z.to_vector().front() == 16777217);
  static_assert(!std::is_assignable_v<View<float>&, Array<float>> &&
                !std::is_assignable_v<View<float>&, const Array<float>&> &&
                std::is_assignable_v<Array<float>&, Array<float>>);
  (x += x) -= 1;
  CHECK(holds<float>(x, {1, 3, 5, 7, 9, 11}));
  CHECK_THROWS_WITH(x + z,
                    says("x has shape (2, 3) and y has shape (3, 2), which do not broadcast together"));
  CHECK_THROWS_AS(dyad::less(x, 1, x), dyad::Error);
}

TEST_CASE("arrays copy, convert and print") {
  const auto x = matrix();
  CHECK(holds<int8_t>(Array<int8_t>::copy_of(x.transposed()), {1, 4, 2, 5, 3, 6}));
  CHECK(x.transposed().to(Device::cpu()).at({2, 0}) == 3);
  CHECK(fmt::format("{}", x / 2) == "[[0.5, 1, 1.5],\n [2, 2.5, 3]]");
  CHECK(fmt::format("{:>5}", View<const float>(array_of<float>({7}))) == "  [7]");
  CHECK((std::ostringstream() << array_of<int>({1, 2})).str() == "[1, 2]");
  CHECK_THROWS_WITH(Array<float>::empty({2, -1}, device()), says("negative extent"));
  CHECK_THROWS_WITH(Array<float>::empty({1LL << 40, 1LL << 40}, device()), says("too large"));
  CHECK_THROWS_WITH(Array<float>::empty(Shape(33, 1), device()), says("rank 33"));
}

TEST_CASE("a view describes the caller's memory") {
  Floats memory{1, 2, 3, 4, 5, 6};
  const float fixed[] = {7, 8};
  CHECK(View(memory).shape() == Shape{6});
  CHECK(View(fixed).to_vector() == Floats{7, 8});
  CHECK(View(std::span(memory), {2, 3}).at({1, 0}) == 4);
  CHECK(View(memory.data(), {2, 2}).to_vector() == Floats{1, 2, 3, 4});
  CHECK(View(&memory[5], {3}, {-2}).to_vector() == Floats{6, 4, 2});
  const sd::LongType info[] = {2, 3, 2, 1, 3, 0, 0, 'c'};
  CHECK(View<float>::from_shape_info(memory.data(), info).to_vector() == Floats{1, 4, 2, 5, 3, 6});
  View(memory) *= 2;
  CHECK(memory.back() == 12);

  CHECK_THROWS_WITH(View(memory, {2, 2}), says("has 4 elements, but there are 6"));
  CHECK_THROWS_WITH(View(fixed, {3}), says("has 3 elements, but there are 2"));
  CHECK_THROWS_WITH(View(memory.data(), {2, 2}, {1}), says("differ in rank"));
  CHECK_THROWS_WITH(View<float>(nullptr, {2}), says("data pointer is null"));
  CHECK_THROWS_WITH(View(memory).at({6}), says("index (6,) is not within the shape (6,)"));
  CHECK_THROWS_WITH(View<int>::from_shape_info(nullptr, View(memory).shape_info()), says("says float32"));
}

TEST_CASE("a view describes a DLPack tensor") {
  const auto x = matrix();
  int64_t shape[] = {2, 2};
  int64_t strides[] = {1, 3};
  DLTensor tensor{
      x.data(),     {tests_need_a_gpu ? kDLCUDA : kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, nullptr,
      sizeof(float)};
  CHECK(View<float>::from_dlpack(tensor).to_vector() == Floats{2, 3, 4, 5});
  tensor.strides = strides;
  CHECK(holds<float>(View<const float>::from_dlpack(tensor) + 0, {2, 5, 3, 6}));
  CHECK_THROWS_WITH(View<int>::from_dlpack(tensor), says("is float32, but the view is int32"));
  tensor.device = {kDLCUDA, 3};
  CHECK(View<float>::from_dlpack(tensor).device().ordinal() == 3);
  tensor.device.device_type = kDLVulkan;
  CHECK_THROWS_WITH(View<float>::from_dlpack(tensor), says("neither the CPU nor CUDA"));
  tensor.dtype.lanes = 4;
  CHECK_THROWS_WITH(View<float>::from_dlpack(tensor), says("4 lanes"));
}

TEST_CASE("a fused expression gives what its steps give") {
  const auto expression = [](auto x, auto mean, auto count) {
    const auto centred = x - mean;
    return dyad::pow(centred * centred + 0.1, 0.5) / count + (centred > 0.1);
  };
  const auto fused = dyad::fuse<float, float16, uint8_t>(expression);
  const auto x = matrix();
  const auto mean = array_of<float16>({0.3, 2.7, 3});
  const auto count = array_of<uint8_t>({7});
  const Floats wanted = expression(x, mean, count).to_vector();
  CHECK(holds<float>(fused(x, mean, count), wanted));
  CHECK(holds<float>(fused(x, mean, 7), wanted));
  fused(x, mean, count, x);
  CHECK(holds<float>(x, wanted));
  CHECK_THROWS_WITH(fused(x, array_of<float16>({1, 2}), 7), says("input 1 has shape (2,)"));
}

TEST_CASE("a fused expression converts, and may do nothing") {
  const auto tenth = dyad::fuse<uint8_t>([](auto x) { return dyad::cast<float>(x) * 0.1; });
  const auto bytes = array_of<uint8_t>({3});
  CHECK(holds<float>(tenth(bytes), {3 * 0.1F}));
  const auto doubles = Array<double>::empty({1}, device());
  tenth(bytes, doubles);
  CHECK(holds<double>(doubles, {3 * 0.1}));
  CHECK(holds<uint8_t>(dyad::fuse<uint8_t>([](auto x) { return x; })(bytes), {3}));

  const auto floats = Array<float>::empty({1}, device());
  dyad::fuse<double>([](auto x) { return dyad::cast<int>(x); })(2.7, floats);
  CHECK(holds<float>(floats, {2}));
  const auto integers = Array<int64_t>::empty({1}, device());
  const auto copy = [](auto x, auto y) { return dyad::exec<sd::pairwise::CopyPws>(x, y); };
  dyad::fuse<float, int64_t>(copy)(0, INT64_MAX - 1, integers);  // a copy is no cast, so it takes z's type
  CHECK(holds<int64_t>(integers, {INT64_MAX - 1}));
  CHECK_THROWS_WITH(tenth(300), says("300 does not fit in uint8"));

  const auto nested = [](auto outer) {
    dyad::fuse<float>([&](auto inner) { return inner + outer; });
    return outer;
  };
  CHECK_THROWS_WITH(dyad::fuse<float>(nested), says("used in another"));
  CHECK_THROWS_WITH(dyad::fuse<int8_t>([](auto x) { return x * x + 300; }), says("step 1: Add: 300"));
}

TEST_CASE("a batch runs its items again and again") {
  const auto a = matrix();
  const auto b = array_of<int16_t>({1, 2});
  dyad::Batch batch(sd::pairwise::Axpy, dyad::Extra{2});
  batch.add(a, a, a).add(b, array_of<int16_t>({0}) + 1, b);
  batch.run();
  batch.run();
  CHECK(holds<float>(a, {9, 18, 27, 36, 45, 54}));
  CHECK(holds<int16_t>(b, {7, 11}));
  CHECK_THROWS_WITH(batch.add(a, b, a).run(), says("item 2: y has shape (2,)"));
  CHECK(holds<int16_t>(b, {7, 11}));
}

}  // namespace
}  // namespace dyad::typed_test
