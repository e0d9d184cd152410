// intermediateShaped, compiled as a caller would: with nvcc's default flags, which contract to FMA.
#include <loops/pairwise_bool.h>
#include <loops/pairwise_int.h>
#include <loops/pairwise_transform.h>

#include <optional>

#include "gpu/device.h"
#include "support/catch.h"
#include "support/legacy_classes.h"

namespace dyad::test {
namespace {

using namespace functions::pairwise_transforms;

// Hides a table's op from Dyad, so that its inline code is what runs.
template <class Table, class X, class Y, class Z, class Extra>
struct Wrapped {
  __host__ __device__ static Z op(X x, Y y, Extra* params) { return Table::op(x, y, params); }
};

// For the first, the shape infos are on the host.
constexpr std::optional<Guess> kPlacements[] = {std::nullopt, Guess::None, Guess::Right, Guess::Wrong};

template <class Class, class OpType>
void launch(const Job& job, std::optional<Guess> guess, void* extras) {
  const std::array infos{job.x.shape_info(), job.y.shape_info(), job.z.shape_info()};
  Stream stream;
  run_with_guess(guess.value_or(Guess::None), job, stream.get(),
                 [&](const Mirror& mirror, const LongType* const* on_device, void* /*extras*/) {
                   const auto info = [&](size_t i) { return guess ? on_device[i] : words(infos[i]); };
                   dim3 dims(256, 512, 8192);
                   Class::template intermediateShaped<OpType>(dims, stream.address(), mirror.data(job.x),
                                                              info(kX), mirror.data(job.y), info(kY),
                                                              mirror.data(job.z), info(kZ), extras);
                 });
}

template <class Class, class OpType>
void check_op_type(OpId op, Types types, const std::vector<double>& extras = {}) {
  const std::vector<Signature> signatures{
      {Family::Transform, types}, {Family::Int, types}, {Family::Bool, types}};
  size_t trial = 0;
  for_each_scattered_job(signatures, 120, [&](Job job) {
    job.op = op;
    job.extras = extras;
    const auto guess = kPlacements[trial++ % std::size(kPlacements)];
    const DeviceBytes params = upload(*legacy_extras(job).storage);
    check_same_bits([&](const Job& j) { launch<Class, OpType>(j, guess, params.get()); }, job);
  });
}

template <template <class, class, class> class Table, class X, class Y, class Z>
void check_wrapped(OpId op, const std::vector<double>& extras = {}) {
  check_op_type<PairWiseTransform<X, Y, Z>, Wrapped<Table<X, Y, Z>, X, Y, Z, Z>>(
      op, {kDType<X>, kDType<Y>, kDType<Z>}, extras);
}

TEST_CASE("a caller's OpType runs on any layout, with simdOps giving the engine's bits") {
  check_wrapped<simdOps::Pow, float, float, float>(OpId::Pow);
  check_wrapped<simdOps::Axpy, int8_t, float16, double>(OpId::Axpy, {0.1});
  check_wrapped<simdOps::LogPoissonLossFull, double, bool, bfloat16>(OpId::LogPoissonLossFull);
}

TEST_CASE("intermediateShaped takes the tables' ops") {
  using enum DType;
  check_op_type<PairWiseTransform<float, int, float>, simdOps::Ldexp<float, int, float>>(
      OpId::Ldexp, {Float32, Int32, Float32});
  check_op_type<PairWiseIntTransform<short>, simdOps::ShiftLeft<short>>(OpId::ShiftLeft,
                                                                        {Int16, Int16, Int16});
  check_op_type<PairWiseBoolTransform<double, bool>, simdOps::Epsilon<double, bool>>(
      OpId::Epsilon, {Float64, Float64, Bool}, {2});
}

struct CountsCalls {
  __device__ static int op(int x, int y, int* calls) {
    atomicAdd(calls, 1);
    return x + y;
  }
};

TEST_CASE("a caller's OpType gets its params pointer, and sees each element once") {
  const View m = View::of(DType::Int32, {1}, {37, 41});
  for (const auto guess : kPlacements) {
    const int earlier_calls = guess == Guess::Right ? 2 * 37 * 41 : guess == Guess::Wrong ? 2 : 0;
    for (const View& y : {m, m.with({37, 41}, {1, 37})}) {
      const DeviceBytes calls = upload(std::array{0});
      launch<PairWiseIntTransform<int>, CountsCalls>({OpId::Add, m, y, m.cloned()}, guess, calls.get());
      CHECK(download<int>(calls.get(), 1)[0] == earlier_calls + 37 * 41);
    }
  }
}

}  // namespace
}  // namespace dyad::test
