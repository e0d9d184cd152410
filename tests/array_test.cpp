// Views, assignment, numbers, printing and .npy. It is built into the tests of both
// devices.
#include <cfenv>
#include <cmath>
#include <dyad/dyad.hpp>
#include <fstream>
#include <numeric>

#include "support/catch.h"
#include "support/folder.h"
#include "support/typed_arrays.h"

namespace dyad::typed_test {
namespace {

using Ints = std::vector<int>;

Array<int> counting(const Shape& shape) {
  const auto array = Array<int>::empty(shape);
  std::iota(array.data(), array.data() + array.size(), 0);
  return array.to(device());
}

TEST_CASE("slice, select and permute view the same elements") {
  const auto x = counting({2, 3, 4});
  CHECK(x.select(0, 1).select(1, 2).to_vector() == Ints{14, 18, 22});
  CHECK(x.select(0, 0).select(0, 0).slice(0, 3, -1, -2).to_vector() == Ints{3, 1});
  CHECK(x.slice(1, 3, 3).shape() == Shape{2, 0, 4});
  CHECK(x.permute({2, 0, 1}).strides() == Shape{1, 12, 4});
  x.slice(2, 1, 4) *= 0;
  CHECK(x.select(0, 0).to_vector() == Ints{0, 0, 0, 0, 4, 0, 0, 0, 8, 0, 0, 0});

  CHECK_THROWS_WITH(x.slice(3, 0, 1), says("the shape (2, 3, 4) has no axis 3"));
  CHECK_THROWS_WITH(x.slice(0, 0, 3), says("0 to 3 by 1 is not a slice of axis 0"));
  CHECK_THROWS_WITH(x.slice(0, 0, 1, 0), says("step cannot be 0"));
  CHECK_THROWS_WITH(x.select(1, -1), says("index -1 is outside axis 1"));
  CHECK_THROWS_WITH(x.permute({0, 0, 1}), says("(0, 0, 1) is not an order of the axes"));
}

TEST_CASE("reshape keeps the C order, and never copies") {
  const auto x = counting({2, 3, 4});
  CHECK(x.reshape({-1, 6}).shape() == Shape{4, 6});
  const View<int> even = x.slice(2, 0, 4, 2);
  CHECK(even.reshape({4, 1, 3}).to_vector() == even.to_vector());
  CHECK(x.transposed().reshape({2, 2, 3, 2}).to_vector() == x.transposed().to_vector());
  CHECK(counting({0, 3}).reshape({3, 0}).size() == 0);

  CHECK_THROWS_WITH(x.transposed().reshape({24}), says("copy it first"));
  for (const Shape& shape :
       {Shape{5, -1}, Shape{-1, -1}, Shape{0, -1}, Shape{-2, -12}, Shape{1LL << 62, 4, 6}})
    CHECK_THROWS_WITH(x.reshape(shape), says("the shape (2, 3, 4) cannot become"));
}

TEST_CASE("assigning to a temporary view writes, and to a named view rebinds") {
  const auto x = counting({2, 2});
  x.transposed() = Array<int>::of({1, 2, 3, 4}, {2, 2});
  CHECK(x.to_vector() == Ints{1, 3, 2, 4});
  x.select(0, 0) = x.select(1, 1);
  CHECK(x.to_vector() == Ints{3, 4, 2, 4});
  x.select(1, 0) = 7;
  CHECK(x.to_vector() == Ints{7, 4, 7, 4});

  View<int> named = x.select(0, 0);
  named = x.select(1, 0);
  CHECK(named.to_vector() == Ints{7, 7});
  CHECK(x.to_vector() == Ints{7, 4, 7, 4});
}

TEST_CASE("an untyped array picks its op and types at run time") {
  const AnyArray x = counting({2, 2}).any();
  const AnyArray halves = apply(OpId::Divide, x, 2.0, {.type = DType::Float32});
  CHECK(halves.to_string() == "[[0, 0.5],\n [1, 1.5]]");
  CHECK(halves.contiguous(DType::Float32, device()).data() == halves.data());
  CHECK(AnyArray::zeros(DType::Bool, Shape{2}, device()).to_string() == "[false, false]");
  CHECK(AnyArray::empty(DType::Int8, Shape{2, 3}, device(), Order::Fortran).strides()[1] == 2);
  CHECK_THROWS_WITH(View<int>::from_any(halves), says("is float32"));
  CHECK_THROWS_WITH(apply(OpId{200}, x, x), says("none of the tables"));
}

TEST_CASE("a view holds its owner") {
  auto memory = std::make_shared<Ints>(4);
  const std::weak_ptr watcher = memory;
  std::optional row =
      AnyArray::view(memory->data(), DType::Int32, Shape{2, 2}, Device::cpu(), memory).select(0, 1);
  memory.reset();
  CHECK_FALSE(watcher.expired());
  row.reset();
  CHECK(watcher.expired());
}

TEST_CASE("an array that was set to a number equals it") {
  const auto half = Array<float16>::full({1}, 0.1, device());
  CHECK(holds<bool>(half == 0.1, {true}));
  CHECK(holds<bool>(half > 0.1, {false}));
  CHECK(holds<bool>(array_of<float16>({INFINITY, 65504}) > 1e6, {true, false}));
  CHECK(holds<bool>(array_of<float16>({0}) < 1e-20, {true}));
}

TEST_CASE("a number need only fit the output") {
  const auto z = Array<int32_t>::empty({1}, device());
  add(array_of<uint8_t>({200}), 1000, z);
  CHECK(holds<int32_t>(z, {1200}));
  CHECK_THROWS_WITH(add(array_of<uint8_t>({200}), 1LL << 40, z), says("does not fit in int32"));
}

TEST_CASE("a number gives a flat array the bits that it gives a strided one") {
  const int64_t past_double =
      (int64_t{1} << 60) + (int64_t{1} << 36) + 1;  // Rounding it twice gives another float.
  for (const DType type : {DType::Int8, DType::UInt64, DType::Float16, DType::Float32, DType::Float64}) {
    const AnyArray flat = AnyArray::zeros(type, std::array<int64_t, 1>{3});
    const AnyArray strided = AnyArray::zeros(type, std::array<int64_t, 1>{6}).slice(0, 0, 6, 2);
    for (const Number& number :
         {Number::of(0.1), Number::of(2.5), Number::of(1e300), Number::of(true), Number::of(-100),
          Number::of(-16'777'217), Number::of(past_double), Number::of(UINT64_MAX)}) {
      const auto outcome = [&](const AnyArray& array) -> std::string {
        array.assign(3);
        try {
          apply(OpId::ReverseSubtract, array, number, array, {});
        } catch (const Error& error) {
          return error.what();
        }
        return {static_cast<const char*>(array.data()), static_cast<size_t>(size_of(type))};
      };
      CHECK(outcome(flat) == outcome(strided));
    }
  }
}

TEST_CASE("numbers and printing ignore the caller's rounding mode") {
  const auto zero = array_of<float>({0});
  const auto tenth = array_of<float16>({0.1});
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const auto sum = zero + 0.1;
    const auto long_sum = zero + 0.1L;
    const std::string text = tenth.to_string();
    std::fesetround(FE_TONEAREST);
    CHECK(holds<float>(sum, {0.1F}));
    CHECK(holds<float>(long_sum, {0.1F}));
    CHECK(text == "[0.1]");
  }
}

TEST_CASE("whole floats print exactly, and many axes print briefly") {
  CHECK(array_of<bfloat16>({2048, 0.1}).to_string() == "[2048, 0.1]");
  CHECK(Array<int8_t>::full(Shape(20, 2), 1, device()).to_string().size() < 100'000);
}

TEST_CASE("a view of any layout is saved and loaded") {
  const test::Folder folder;
  const auto path = folder.path("x.npy");
  const auto x = counting({2, 3, 4});
  for (const View<int>& view :
       {View<int>(x), View<int>(x.transposed()), x.slice(2, 3, 0, -2), x.slice(0, 0, 0)}) {
    save_npy(path, view);
    CHECK(load_npy<int>(path).shape() == view.shape());
    CHECK(load_npy<int>(path).to_vector() == view.to_vector());
  }
  save_npy(path, array_of<bfloat16>({1.5}));
  CHECK(load_npy(path).type() == DType::BFloat16);
  CHECK_THROWS_WITH(load_npy<float>(path), says("x.npy") && says("is bfloat16"));
  CHECK_THROWS_AS(load_npy(folder.path("missing.npy")), std::system_error);
  std::ofstream(path) << "1, 2, 3\n";
  CHECK_THROWS_AS(load_npy(path), Error);
}

}  // namespace
}  // namespace dyad::typed_test
