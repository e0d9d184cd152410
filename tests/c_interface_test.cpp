// What dyad_exec accepts and refuses.
#include <dyad/dyad.h>

#include <thread>

#include "support/catch.h"
#include "support/refusals.h"

namespace dyad::test {
namespace {

constexpr int64_t kFloat = 1 << 13;
using Floats = std::array<float, 8>;

int run(const RawCall& call, Floats& z) {
  Floats x{1, 2, 3, 4, 5, 6};
  Floats y{10, 20, 30, 40, 50, 60};
  const auto at = [&](size_t operand, Floats& floats) {
    return call.pointer(operand, reinterpret_cast<char*>(floats.data()));
  };
  return dyad_exec(call.family, call.op_num, at(kX, x), call.info(kX), at(kY, y), call.info(kY), at(kZ, z),
                   call.info(kZ), call.extras.data(), static_cast<int>(call.extras.size()));
}

Floats sum_with(std::vector<int64_t> y_shape_info) {
  RawCall call;
  call.shape_info[kY] = std::move(y_shape_info);
  Floats z{};
  require_ok(run(call, z));
  return z;
}

TEST_CASE("a bad call names its cause and leaves z alone") {
  for (const auto& list : {operand_refusals(), op_refusals()}) {
    for (const auto& [message, call] : list) {
      Floats z{};
      CHECK(run(call, z) == DYAD_BAD_ARGUMENT);
      CHECK_THAT(dyad_last_error(), says(message));
      CHECK(z == Floats{});
    }
  }
}

TEST_CASE("every form of shape info is read by its strides alone") {
  const Floats plus_ten{11, 12, 13, 14, 15, 16};
  CHECK(sum_with({0, kFloat, 1, 'c'}) == plus_ten);
  CHECK(sum_with({0, kFloat, 1, 'f'}) == plus_ten);
  CHECK(sum_with({0, 0, 1, kFloat, 1, 'c'}) == plus_ten);
  CHECK(sum_with({3, 1, 1, 1, INT64_MIN, 0, INT64_MAX, kFloat, 1, 'c'}) == plus_ten);
  CHECK(sum_with({2, 2, 3, 3, 1, kFloat | 1 << 21 | int64_t{1} << 37, 9, 'f'}) ==
        Floats{11, 22, 33, 44, 55, 66});
  CHECK(sum_with({2, 2, 3, 1, 2, kFloat, 1, 'c'}) == Floats{11, 32, 53, 24, 45, 66});
  CHECK(sum_with({2, 3, 2, 1, 3, kFloat, 1, 'c'}) == Floats{11, 42, 23, 54, 35, 66});
  CHECK(sum_with({1, 3, 1, kFloat, 1, 'c'}) == Floats{11, 22, 33, 14, 25, 36});
}

TEST_CASE("an empty z is a success that touches nothing") {
  for (const auto& info :
       std::vector<std::vector<int64_t>>{{2, 0, 3, 0, 0, kFloat, 1, 'c'},
                                         {0, kFloat | 8, 1, 'c'},
                                         {3, INT64_MAX, INT64_MAX, 0, 1, 1, 1, kFloat, 1, 'c'}}) {
    RawCall call;
    call.shape_info.fill(info);
    call.misalignment.fill(-1);
    Floats unused{};
    CHECK(run(call, unused) == DYAD_OK);
  }
}

TEST_CASE("each thread has its own last error") {
  RawCall call;
  Floats z{};
  call.op_num = 77;
  REQUIRE(run(call, z) != DYAD_OK);
  call.op_num = 88;
  std::thread([&] { run(call, z); }).join();
  CHECK_THAT(dyad_last_error(), says("77"));
}

TEST_CASE("a CUDA call on host arrays is refused, with or without a GPU") {
  const RawCall call;
  Floats x{1};
  Floats z{};
  const bool has_gpu = dyad_cuda_synchronize(nullptr) == DYAD_OK;
  CHECK(dyad_cuda_exec(0, 0, x.data(), call.info(kX), x.data(), call.info(kY), z.data(), call.info(kZ),
                       nullptr, 0, nullptr) == (has_gpu ? DYAD_BAD_ARGUMENT : DYAD_DEVICE_ERROR));
  CHECK_THAT(dyad_last_error(), says(has_gpu         ? "x is in pageable host memory"
                                     : DYAD_HAS_CUDA ? "no usable CUDA GPU"
                                                     : "no CUDA support"));
  CHECK(z == Floats{});
}

TEST_CASE("the shape infos that Dyad builds have the right ews and order") {
  const auto tail = [](const Shape& strides) {
    const ShapeInfo info = make_shape_info(DType::Float32, Shape{2, 3}, strides.data());
    return Shape(&info[5], &info[8]);
  };
  CHECK(tail({3, 1}) == Shape{kFloat, 1, 'c'});
  CHECK(tail({1, 2}) == Shape{kFloat, 1, 'f'});
  CHECK(tail({4, 1}) == Shape{kFloat, 0, 'c'});
}

}  // namespace
}  // namespace dyad::test
