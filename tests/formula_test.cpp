// One-operand functions, where, and fused expressions with several outputs. It is built into the tests of
// both devices.
#include <cmath>
#include <dyad/dyad.hpp>

#include "support/typed_arrays.h"

namespace dyad::typed_test {
namespace {

TEST_CASE("one-operand functions take arrays and an optional output") {
  const auto x = array_of<float>({-2.5, 0, 0.25});
  CHECK(holds<float>(-x, {2.5, 0, -0.25}));
  CHECK(holds<float>(sqrt(abs(x) * 4 + 0), {std::sqrt(10.0F), 0, 1}));
  CHECK(holds<float>(rint(x), {-2, 0, 0}));
  CHECK(holds<int8_t>(abs(array_of<int8_t>({-128, -3})), {-128, 3}));
  CHECK(holds<double>(exp(array_of<int>({0})), {1}));
  CHECK(holds<double>(true_divide(array_of<int>({1}), 2), {0.5}));
  floor(x, x);
  CHECK(holds<float>(x, {-3, 0, 0}));
  CHECK_THROWS_WITH(apply(OpId::Exp, x.any(), x.any(), x.any()), says("Exp: takes 1 operand, but got 2"));
}

// Compares as text, which tells the zeros apart and lets a NaN equal itself.
#define CHECK_TEXT(array, text) CHECK((array).to_string() == (text))

TEMPLATE_TEST_CASE("the short formulas have their special values", "", float, double, float16, bfloat16) {
  const auto x = array_of<TestType>({-INFINITY, -2.5, -0.0, 0.25, 0.5, NAN});
  CHECK_TEXT(sign(x), "[-1, -1, 0, 1, 1, nan]");
  CHECK_TEXT(trunc(x), "[-inf, -2, -0, 0, 0, nan]");
  CHECK_TEXT(round(x), "[-inf, -3, -0, 0, 1, nan]");
  CHECK_TEXT(reciprocal(x), "[-0, -0.4, -inf, 4, 2, nan]");
  CHECK_TEXT(signbit(x), "[true, true, true, false, false, false]");
  CHECK_TEXT(copysign(3, x), "[-3, -3, -3, 3, 3, 3]");
  CHECK_TEXT(isnan(x), "[false, false, false, false, false, true]");
  CHECK_TEXT(isinf(x), "[true, false, false, false, false, false]");
  CHECK_TEXT(isfinite(x), "[false, true, true, true, true, false]");
  CHECK_TEXT(clip(x, -1, 0.25), "[-1, -1, -0, 0.25, 0.25, nan]");
  CHECK_TEXT(fmax(x, -1), "[-1, -1, -0, 0.25, 0.5, -1]");
  CHECK_TEXT(fmin(NAN, x), "[-inf, -2.5, -0, 0.25, 0.5, nan]");
  CHECK_TEXT(isclose(x, x), "[true, true, true, true, true, false]");
  CHECK_TEXT(isclose(x, 0.4, Extra{0.3, 0}), "[false, false, false, false, true, false]");
  const auto finite = nan_to_num(x);
  CHECK_TEXT(isinf(finite * 1.01), "[true, false, false, false, false, false]");
  CHECK_TEXT(clip(finite, -3, 3) * isfinite(finite), "[-3, -2.5, -0, 0.25, 0.5, 0]");
}

TEMPLATE_TEST_CASE("clip keeps a zero that equals its bound", "", float, double, float16, bfloat16) {
  const auto x = array_of<TestType>({-2, -0.0, 0.0, 2, NAN});
  // The first call leaves a plan for bounds that are not zero.
  CHECK_TEXT(clip(x, -1.0, 1.0), "[-1, -0, 0, 1, nan]");
  CHECK_TEXT(clip(x, 0.0, 1.0), "[0, -0, 0, 1, nan]");
  CHECK_TEXT(clip(x, -1.0, -0.0), "[-1, -0, 0, -0, nan]");
  CHECK_TEXT(clip(x, 0.0, -0.0), "[0, -0, 0, -0, nan]");
  CHECK_TEXT(clip(x, double{NAN}, 1.0), "[nan, nan, nan, nan, nan]");
  CHECK_TEXT(clip(x, array_of<TestType>({0, 0, 0, 0, 0}), 1), "[0, -0, 0, 1, nan]");
}

TEST_CASE("the short formulas take integers, and are steps of formulas") {
  const auto x = array_of<int8_t>({-128, 0, 90});
  CHECK(holds<int8_t>(sign(x), {-1, 0, 1}));
  CHECK(holds<uint8_t>(sign(array_of<uint8_t>({0, 200})), {0, 1}));
  CHECK(holds<int8_t>(square(x), {0, 0, -92}));
  CHECK(holds<double>(copysign(x, 1), {128, 0, 90}));
  CHECK(holds<double>(degrees(radians(x)), {-128, 0, 90}));
  CHECK(holds<double>(clip(x, -1, 0.5), {-1, 0, 0.5}));
  const auto is_right_angle =
      fuse<int8_t>([](auto angle) { return isclose(sin(radians(angle)), 1, Extra{1e-9}); });
  CHECK(holds<bool>(is_right_angle(x), {false, false, true}));
}

TEST_CASE("where chooses, whatever the other value is") {
  const auto x = array_of<float>({-INFINITY, NAN, 2});
  CHECK(holds<float>(where(x > 0, x, 0), {0, 0, 2}));
  CHECK(holds<float>(where(array_of<int>({7, 0, 7}), x, -1.5), {-INFINITY, -1.5, 2}));
  CHECK(holds<int64_t>(where(x > 0, 1, -1), {-1, -1, 1}));
  CHECK(holds<int16_t>(where(x > 0, array_of<uint8_t>({200}), array_of<int8_t>({-1})), {-1, -1, 200}));
  CHECK_THROWS_WITH(where(x > 0, array_of<uint8_t>({1}), 300), says("300 does not fit in uint8"));
}

TEST_CASE("a fused expression has several outputs, which may be its inputs") {
  const auto step = fuse<float, float, float, float>([](auto p, auto m, auto g, auto rate) {
    m *= 0.5;
    m += g;
    p -= rate * where(m > 0, sqrt(m), 0);
    return std::tuple(p, m, m > 0);
  });
  const auto p = array_of<float>({10, 20});
  const auto m = array_of<float>({2, 2});
  const auto g = array_of<float>({3, -5});
  const auto [new_p, new_m, is_positive] = step(p, m, g, 1);
  CHECK(holds<float>(new_p, {8, 20}));
  CHECK(holds<float>(new_m, {4, -4}));
  CHECK(holds<bool>(is_positive, {true, false}));
  step(p, m, g, 3, p, m, is_positive);
  CHECK(holds<float>(p, {4, 20}));
  CHECK(holds<float>(m, {4, -4}));
  CHECK_THROWS_WITH(step(p, m, g, 1, p, p, is_positive), says("output 0 overlaps output 1"));

  fuse<float, float>([](auto a, auto b) { return std::pair(b, a); })(p, m, p, m);
  CHECK(holds<float>(p, {4, -4}));
  CHECK(holds<float>(m, {4, 20}));
}

TEMPLATE_TEST_CASE("a power has a single call's bits as its exponent changes", "[fused]", float, double,
                   bfloat16) {
  const auto x = array_of<TestType>({-INFINITY, -3.5, -0.0, 1e-30, 0.3, 1, 7.25, 3e30, NAN});
  Formula formula(2);
  const AnyFused power(formula, std::array{formula.add_step(OpId::Pow, std::array{0, 1})});
  for (const double exponent : {2.0, 3.0, 0.5, 1.0, -1.0, -2.0, -0.5, 4.0, 1.5, 0.0, 2.2, 2.0})
    CHECK(power.run(std::array<ArrayOrNumber, 2>{x.any(), exponent}).front().to_string() ==
          pow(x, exponent).to_string());
}

TEST_CASE("a compound assignment keeps a term's type") {
  const auto wrapped = fuse<uint8_t, int>([](auto a, auto b) { return a += b; });
  CHECK(holds<uint8_t>(wrapped(array_of<uint8_t>({200}), 100), {44}));
}

TEST_CASE("a fused expression runs on many layouts") {
  const auto twice = fuse<int>([](auto a) { return a + a; });
  for (int i = 0; i < 100; ++i)
    CHECK(twice(Array<int>::full({1 + i % 41}, i, device())).to_vector() == std::vector(1 + i % 41, 2 * i));
}

TEST_CASE("a fused batch reads a view of one element at each run") {
  const auto decay = fuse<float, float>([](auto p, auto rate) { return p * rate; });
  const auto a = array_of<float>({1, 2});
  const auto b = Array<float>::full({3, 700}, 1, device());
  float rate = 2;
  auto batch = decay.batch();
  batch.add(a, View(&rate, {}), a).add(b, 10, b);
  batch.run();
  rate = 3;
  batch.run();
  CHECK(holds<float>(a, {6, 12}));
  CHECK(holds<float>(b, std::vector<float>(2100, 100)));
  CHECK_THROWS_WITH(batch.add(a, b, a).run(), says("item 2: input 1 has shape (3, 700)"));
  CHECK(holds<float>(a, {6, 12}));
}

TEST_CASE("a number as an argument widens nothing, even after arithmetic") {
  Formula formula(2);
  const int rest = formula.add_step(OpId::Subtract, std::array{formula.add_number(Number::of(1)), 1});
  const AnyFused scale(formula, std::array{formula.add_step(OpId::Multiply, std::array{0, rest})});
  const auto x = array_of<float16>({8});
  const auto scaled = [&](auto rate) {
    return View<float16>::from_any(scale.run(std::array<ArrayOrNumber, 2>{x.any(), rate}).front())
        .to_vector()
        .front();
  };
  CHECK(scaled(0.25) == 6);
  CHECK(scaled(0.75) == 2);
  CHECK(scaled(3) == -16);
  CHECK(scaled(0.25) == 6);
}

}  // namespace
}  // namespace dyad::typed_test
