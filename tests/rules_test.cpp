// What calls on arrays refuse, and NumPy's functions on plain numbers. It is built into the tests of both
// devices.
#include <dyad/dyad.hpp>

#include "support/typed_arrays.h"

namespace dyad::typed_test {
namespace {

template <class Call>
Error error_of(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("the call was accepted");
}

TEST_CASE("an input must pair with z by its shape, and not only by its length") {
  const auto tall = Array<int>::full({3, 2}, 1, device());
  const auto wide = Array<int>::full({2, 3}, 1, device());
  const auto sum = fuse<int, int>([](auto a, auto b) { return a + b; });
  CHECK_THROWS_WITH(tall += wide, says("y has shape (2, 3)") && says("transpose or reshape it"));
  CHECK_THROWS_WITH(tall.assign(wide), says("transpose or reshape it"));
  CHECK_THROWS_WITH(sum(tall, wide, tall), says("input 1 has shape (2, 3)"));
  CHECK_THROWS_WITH(Batch(sd::pairwise::Add).add(tall, wide, tall).run(), says("item 0: y has shape (2, 3)"));
  CHECK(holds<int>(tall, {1, 1, 1, 1, 1, 1}));

  const auto column = array_of<int>({1, 2, 3}).reshape({3, 1});
  column += array_of<int>({10, 20, 30});
  sum(column, column.transposed(), column);
  CHECK(holds<int>(column, {22, 44, 66}));
}

TEST_CASE("only a conversion takes a float to an integer z") {
  const auto counts = array_of<int>({1, 3});
  const auto half = fuse<int>([](auto a) { return a * 0.5; });
  const auto half_twice = fuse<int>([](auto a) {
    const auto chosen = where(a > 1, a * 0.5, 0);
    return std::pair(chosen, chosen * 2);
  });
  CHECK_THROWS_WITH(counts *= 0.5, says("would lose its fraction in int32"));
  CHECK_THROWS_WITH(sqrt(counts, counts), says("would lose its fraction"));
  CHECK_THROWS_WITH(half(counts, counts), says("would lose its fraction"));
  CHECK_THROWS_WITH(half_twice(counts, counts, array_of<float>({0, 0})), says("would lose its fraction"));
  CHECK(holds<int>(counts, {1, 3}));
  counts.assign(counts * 2.5);
  CHECK(holds<int>(counts, {2, 7}));
  fuse<int>([](auto a) { return cast<int>(a * 0.5); })(counts, counts);
  CHECK(holds<int>(counts, {1, 3}));
}

TEST_CASE("an extra must fit the compute type, and a double") {
  using enum sd::pairwise::Ops;
  const auto x = array_of<int>({1, 3});
  CHECK_THROWS_WITH(exec<Axpy>(x, x, Extra{0.5}), says("0.5 does not fit in int64"));
  CHECK_THROWS_WITH(exec<Axpy>(array_of<uint64_t>({1}), 1, Extra{-1}), says("-1 does not fit in uint64"));
  CHECK_THROWS_WITH(exec<Axpy>(array_of<float>({0}), 1, Extra{1e300}), says("does not fit in float32"));
  CHECK_THROWS_WITH(exec<CompareAndReplace>(x, 0, Extra{1.5, 0, 0, 2}), says("1.5 does not fit"));
  CHECK_THROWS_WITH(fuse<int>([](auto a) { return exec<Axpy>(a, a, Extra{0.5}); }), says("step 0: Axpy"));
  CHECK_THROWS_WITH(Extra{(int64_t{1} << 53) + 1}, says("9007199254740993 would be rounded"));
  CHECK(holds<int>(exec<Axpy>(x, x, Extra{-2}), {-1, -3}));
  CHECK(holds<double>(exec<Axpy>(x, 0.0, Extra{0.5}), {0.5, 1.5}));
  // A tolerance with a fraction means the same to integers as its whole part.
  CHECK(holds<int>(exec<CompareAndReplace>(x, 0, Extra{3, 0, 1e-5, 0}), {1, 0}));
}

TEST_CASE("bools have no difference, and floats no bits") {
  const auto x = array_of<float>({1, 9});
  CHECK_THROWS_WITH((x > 5) - (x < 5), says("would be a bool"));
  CHECK_THROWS_WITH(-(x > 5), says("would be a bool"));
  CHECK_THROWS_WITH(fuse<float>([](auto a) { return (a > 5) - (a < 5); }), says("step 2: Subtract"));
  const auto sign = array_of<int8_t>({0, 0});
  subtract(x > 5, x < 5, sign);
  CHECK(holds<int8_t>(sign, {-1, 1}));
  CHECK_THROWS_WITH(x ^ 2, says("x is float32") && says("pow"));
  CHECK_THROWS_WITH(x &= x, says("a bitwise op takes integers"));
  CHECK_THROWS_WITH(array_of<int>({1}) | 1.0, says("y is float64"));
  CHECK(holds<float>(x, {1, 9}));
}

TEST_CASE("z's axes must nest") {
  const auto memory = array_of<int>({1, 2, 3, 4});
  const View<int> windows(memory.data(), {3, 2}, {1, 1}, memory.device());
  CHECK_THROWS_WITH(windows += 1, says("strides (1, 1), so its elements may overwrite each other"));
  CHECK_THROWS_WITH(fuse<int>([](auto a) { return a + 1; })(1, windows), says("may overwrite each other"));
  CHECK(holds<int>(windows + 1, {2, 3, 3, 4, 4, 5}));
}

TEST_CASE("two integers keep their digits on the way to a float z") {
  constexpr int64_t kNow = 1'700'000'000'123'456'789;
  const auto later = array_of<int64_t>({kNow + 60, kNow - 7});
  const auto z = array_of<float>({0, 0});
  subtract(later, array_of<int64_t>({kNow}), z);
  CHECK(holds<float>(z, {60, -7}));
  subtract(kNow, later, z);
  CHECK(holds<float>(z, {-60, 7}));
  fuse<int64_t>([](auto t) { return floor_mod(t, -1000); })(later, z);
  CHECK(holds<float>(z, {-151, -218}));
  subtract(array_of<int>({1'700'000'060, 0}), 1'700'000'000, z);
  CHECK(z.to_vector().front() == 60);
  add(array_of<uint64_t>({UINT64_MAX, 0}), array_of<uint64_t>({1, 0}), z);
  CHECK(holds<float>(z, {0x1p64F, 0}));
}

TEST_CASE("an error has a cause and an operand, under the caller's names") {
  const auto floats = array_of<float>({1, 2});
  const auto longer = array_of<float>({1, 2, 3});
  const std::string names[] = {"rise", "run", "angle"};
  const Error mismatch = error_of([&] {
    evaluate(numpy_function("atan2"), std::array<ArrayOrNumber, 2>{floats.any(), longer.any()}, floats.any(),
             {.names = names});
  });
  CHECK(mismatch.cause() == Error::Cause::Shape);
  CHECK(mismatch.operand() == 1);
  CHECK_THAT(mismatch.what(), says("run has shape (3,), which does not broadcast to angle's shape (2,)"));

  Formula formula(1);
  const AnyFused pair(formula, std::array{0, 0});
  const Error overlap = error_of([&] {
    pair.run(std::array<ArrayOrNumber, 1>{1}, std::array{&floats.any(), &floats.any()}, {.names = names});
  });
  CHECK(overlap.cause() == Error::Cause::Overlap);
  CHECK_THAT(overlap.what(), says("run overlaps angle"));
  CHECK(error_of([&] { return floats << 1; }).cause() == Error::Cause::Type);
  CHECK(error_of([&] { return array_of<int8_t>({1}) + 300; }).cause() == Error::Cause::Value);
}

// Gives the result of one of NumPy's functions as text.
std::string numpy(const char* name, std::initializer_list<ArrayOrNumber> operands, DType type = DType::None) {
  return evaluate(numpy_function(name), operands, {.type = type}).to_string();
}

TEST_CASE("NumPy's functions have NumPy's meanings") {
  const auto x = array_of<int>({7, -1});
  CHECK(numpy("divide", {x.any(), 2}) == "[3.5, -0.5]");
  CHECK(numpy("mod", {x.any(), 4}) == "[3, 3]");
  CHECK(numpy("logical_and", {x.any(), 8}) == "[true, true]");
  CHECK(numpy("arctan2", {0, array_of<int>({1}).any()}) == "[0]");
  CHECK(numpy("invert", {array_of<uint8_t>({0, 5}).any()}, DType::Int32) == "[255, 250]");
  CHECK(numpy("invert", {array_of<bool>({true, false}).any()}, DType::Int32) == "[0, 1]");
  CHECK_THROWS_WITH(numpy("invert", {1.5}), says("takes integers"));
  CHECK_THROWS_WITH(numpy("power", {x.any(), -1}), says("negative power"));
  CHECK(holds<int>(pow(x, -1), {0, -1}));
}

TEST_CASE("NumPy's functions do Python's arithmetic on plain numbers") {
  CHECK(numpy("pow", {10, -3}) == "0.001");
  CHECK(numpy("add", {true, true}) == "2");
  CHECK(numpy("add", {INT64_MAX, 1}) == "9223372036854775808");
  CHECK(numpy("floor_divide", {-7, 2}) == "-4");
  CHECK(numpy("pow", {10, 23}, DType::Float64) == "1e+23");
  CHECK(numpy("pow", {-10, 41}, DType::Float64) == "-1e+41");
  CHECK(numpy("remainder", {Number::of_integer((Number::Int128{1} << 100) + 5), 8}) == "5");
  CHECK_THROWS_WITH(numpy("multiply", {INT64_MAX, 4}), says("36893488147419103228 does not fit"));
  CHECK_THROWS_WITH(numpy("remainder", {Number::huge(1e40), 7}), says("write a float"));
  CHECK_THROWS_WITH(numpy("pow", {-1, Number::huge(1e40)}), says("write a float"));
  const Number past_floats = Number::huge(INFINITY);
  CHECK_THROWS_WITH(numpy("divide", {past_floats, past_floats}), says("too large even for a float64"));
  CHECK_THROWS_WITH(numpy("log", {past_floats}), says("too large even for a float64"));
  CHECK(numpy("negative", {past_floats}, DType::Float64) == "-inf");
  CHECK_THROWS_WITH(numpy("floor_divide", {1, 0}), says("divided by zero"));
}

}  // namespace
}  // namespace dyad::typed_test
