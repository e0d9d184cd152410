// Formulas that need several passes, and the cache of prepared formulas. It is built into the tests of both
// devices.
#include <algorithm>
#include <dyad/dyad.hpp>
#include <random>

#include "support/typed_arrays.h"

namespace dyad::typed_test {
namespace {

int step(Formula& formula, OpId op, int x, int y) { return formula.add_step(op, std::array{x, y}); }

template <class T>
std::vector<T> elements_of(const AnyArray& array) {
  return View<T>::from_any(array).to_vector();
}

TEST_CASE("a long series has the bits of its steps") {
  const auto x = array_of<float>({-0.9F, 0.3F, 0.99F});
  const auto series = [](auto term) {
    auto sum = term * 0.0;
    for (int k = 400; k > 0; --k) sum = (sum + 1.0 / k) * term;
    return sum;
  };
  const std::vector<float> wanted = series(x).to_vector();
  fuse<float>(series)(x, x);
  CHECK(x.to_vector() == wanted);
}

TEST_CASE("a formula takes as many inputs, steps and outputs as its limits say") {
  Formula formula(DYAD_MAX_INPUTS);
  // Every product is made before any is added, which must not keep them all in memory.
  std::vector<int> products;
  products.reserve(DYAD_MAX_STEPS / 2);
  for (int i = 0; i < DYAD_MAX_STEPS / 2; ++i)
    products.push_back(step(formula, OpId::Multiply, i % DYAD_MAX_INPUTS, formula.add_number(Number::of(i))));
  std::vector<int> sums{formula.add_number(Number::of(0))};
  for (const int product : products) sums.push_back(step(formula, OpId::Add, product, sums.back()));
  CHECK_THROWS_WITH(step(formula, OpId::Add, 0, 0), says("up to 10000 steps"));
  CHECK_THROWS_WITH(AnyFused(formula, std::span(sums).last(DYAD_MAX_OUTPUTS + 1)), says("up to 64 outputs"));
  CHECK_THROWS_WITH(Formula(DYAD_MAX_INPUTS + 1), says("up to 1000 inputs"));

  std::vector<Array<int>> arrays;
  std::vector<ArrayOrNumber> arguments;
  std::vector<const AnyArray*> outputs;
  arrays.reserve(DYAD_MAX_INPUTS);
  arguments.reserve(DYAD_MAX_INPUTS);
  outputs.reserve(DYAD_MAX_OUTPUTS);
  for (int i = 0; i < DYAD_MAX_INPUTS; ++i) arrays.push_back(array_of<int>({1, i % 7}));
  for (const auto& array : arrays) arguments.emplace_back(array.any());
  for (int i = 0; i < DYAD_MAX_OUTPUTS; ++i) outputs.push_back(&arrays[i].any());
  const AnyFused fused(formula, std::span(sums).last(DYAD_MAX_OUTPUTS));

  std::vector<const AnyArray*> overlapping = outputs;
  overlapping.back() = outputs.front();
  CHECK_THROWS_WITH(fused.run(arguments, overlapping, {}), says("output 0 overlaps output 63"));
  CHECK(holds<int>(arrays[1], {1, 1}));

  fused.run(arguments, outputs, {});
  std::vector<int> wanted{0, 0};
  for (int i = 0; i < DYAD_MAX_STEPS / 2; ++i) {
    wanted = {wanted[0] + i, wanted[1] + i * (i % DYAD_MAX_INPUTS % 7)};
    if (const int output = i - (DYAD_MAX_STEPS / 2 - DYAD_MAX_OUTPUTS); output >= 0)
      CHECK(arrays[output].to_vector() == wanted);
  }
}

TEST_CASE("many reductions of one long chain have the bits of their steps") {
  const auto sums = [](auto x, auto rate) {
    std::vector chain{x * rate};
    auto scale = rate * rate;
    for (int i = 0; i < 200; ++i) {
      scale = scale * rate;
      chain.push_back(chain.back() * rate);
    }
    auto total = sum(x * scale);
    for (; !chain.empty(); chain.pop_back())
      total = total + sum(chain.back()) * sum(x * scale + chain.back());
    return total;
  };
  const auto x = array_of<float>({-0.9F, 0.3F, 0.99F});
  const auto rate = Array<float>::full({}, 0.999F, device());
  CHECK(fuse<float, float>(sums)(x, rate).to_vector() == sums(x, rate).to_vector());
}

TEST_CASE("a batch of long formulas gives each item its own results") {
  const auto count_up = fuse<int, int>([](auto x, auto k) {
    for (int i = 0; i < 200; ++i) x = x + k;
    return x;
  });
  const auto a = array_of<int>({1, 2});
  const auto b = Array<int>::full({5000}, 3, device());
  count_up.batch().add(a, 1, a).add(b, 2, b).run();
  CHECK(holds<int>(a, {201, 202}));
  CHECK(holds<int>(b, std::vector(5000, 403)));
}

TEST_CASE("formulas that differ only in their numbers each get their own") {
  const auto bytes = array_of<uint8_t>({100, 200});
  const auto halves = array_of<float16>({0.1, 1});
  const auto run = [](OpId op, const AnyArray& x, auto number) {
    Formula formula(1);
    const int value = formula.add_number(Number::of(number));
    const int doubled = step(formula, OpId::Add, value, value);
    return AnyFused(formula,
                    std::array{step(formula, op, 0, doubled), step(formula, OpId::Multiply, 0, doubled)})
        .run(std::array<ArrayOrNumber, 1>{x})
        .front();
  };
  CHECK(elements_of<uint8_t>(run(OpId::Add, bytes.any(), 1)) == std::vector<uint8_t>{102, 202});
  CHECK(elements_of<uint8_t>(run(OpId::Add, bytes.any(), 20)) == std::vector<uint8_t>{140, 240});
  CHECK_THROWS_WITH(run(OpId::Add, bytes.any(), 200), says("step 1: Add: 400 does not fit in uint8"));
  // A comparison rounds its number to float16 and a product does not, so only some numbers can serve both at
  // once.
  CHECK(elements_of<bool>(run(OpId::EqualTo, halves.any(), 0.5)) == std::vector{false, true});
  CHECK(elements_of<bool>(run(OpId::EqualTo, halves.any(), 0.05)) == std::vector{true, false});
  CHECK(elements_of<bool>(run(OpId::LessThan, halves.any(), 1e30)) == std::vector{true, true});
}

TEST_CASE("outputs are refused only if they share an element") {
  const auto two = fuse<int>([](auto x) { return std::pair(x, x); });
  const auto memory = Array<int>::full({400}, 0, device());
  std::mt19937 random(3);
  const auto below = [&](int limit) { return static_cast<int64_t>(random() % limit); };
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Shape shape{1 + below(4), 1 + below(5)};
    std::vector<int> owners(400);
    const auto random_view = [&] {
      const int64_t start = 200 + below(12);
      const int64_t inner = (1 + below(5)) * (below(4) == 0 ? -1 : 1);
      const int64_t outer = (std::abs(inner) * shape[1] + below(6)) * (below(4) == 0 ? -1 : 1);
      for (int64_t i = 0; i < shape[0] * shape[1]; ++i)
        ++owners[start + i / shape[1] * outer + i % shape[1] * inner];
      return View<int>(memory.data() + start, shape, {outer, inner}, memory.device());
    };
    const View<int> first = random_view();
    const View<int> second = random_view();
    if (std::ranges::count(owners, 2) > 0) {
      ++refused;
      REQUIRE_THROWS_WITH(two(1, first, second), says("overlaps"));
    } else {
      REQUIRE_NOTHROW(two(1, first, second));
    }
  }
  CHECK(refused > 500);
  CHECK(refused < 1500);
}

}  // namespace
}  // namespace dyad::typed_test
