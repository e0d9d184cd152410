// The scalar and broadcast classes, and their entries in dyad.h, on the CPU.
#include "support/tads.h"

#include <loops/broadcasting.h>
#include <loops/broadcasting_bool.h>
#include <loops/broadcasting_int.h>
#include <loops/scalar.h>
#include <loops/scalar_bool.h>
#include <loops/scalar_int.h>

#include "support/catch.h"

namespace dyad::test {
namespace {

// Calls run(arguments, range) for the parts of a job in turn, or for all of it at once.
template <class Run>
TableEngine in_parts(bool splits, Run run) {
  return [=](const TableJob& table_job) {
    const Job& job = table_job.job;
    const std::array infos{job.x.shape_info(), job.y.shape_info(), job.z.shape_info()};
    const View extras = legacy_extras(job);
    const auto data_of = [](const auto& list) { return list.empty() ? nullptr : list.data(); };
    const auto& buffers = table_job.buffers;
    const TableArguments arguments{
        {job.x.data(), job.y.data(), job.z.data()},
        {infos[kX].data(), infos[kY].data(), infos[kZ].data()},
        extras.data(),
        data_of(table_job.dimension),
        {data_of(buffers[0]), data_of(buffers[1]), data_of(buffers[2]), data_of(buffers[3])}};
    const auto parts = static_cast<uint64_t>(table_job.parts());
    const uint64_t cut = splits && table_job.form != Form::Broadcast ? parts * 2 / 5 : 0;
    run(table_job, arguments, Range{cut, parts});
    if (cut > 0) run(table_job, arguments, Range{0, cut});
  };
}

void call_c_on_range(const TableJob& job, const TableArguments& arguments, Range range) {
  call_c(job, arguments, [&](const dyad_legacy_call& call) {
    return dyad_legacy_exec_range(&call, static_cast<int64_t>(range.start), static_cast<int64_t>(range.stop));
  });
}

void call_c_on_all(const TableJob& job, const TableArguments& arguments, Range /*range*/) {
  call_c(job, arguments, [](const dyad_legacy_call& call) { return dyad_legacy_exec(&call); });
}

TEST_CASE("every op of the scalar and broadcast tables gives the pairwise bits in every form", "[tads]") {
  check_tables(in_parts(true, call_class));
  check_tables(in_parts(true, call_c_on_range));
  check_tables(in_parts(false, call_c_on_all));
}

TEST_CASE("a broadcast may read one of z's own TADs", "[tads]") {
  check_tad_overlap(in_parts(false, call_class));
}

TEST_CASE("bad TADs are refused with nothing written", "[tads]") {
  check_tad_refusals(in_parts(false, call_class));
  check_tad_refusals(in_parts(false, call_c_on_all));
}

using Ints = functions::broadcast::Broadcast<int, int, int>;
using Twelve = std::array<int, 12>;

// Adds y to a (2, 3, 2) array of zeros, in libnd4j's way for this kind of loop.
Twelve add_to_zeros(const std::vector<LongType>& y_info, std::vector<int> dimension, sd::LoopKind::Kind kind,
                    uint64_t start, uint64_t stop) {
  const LongType info[] = {3, 2, 3, 2, 6, 2, 1, 0, 1, 'c'};
  const int y[] = {1, 2, 3, 4, 5, 6};
  Twelve z{};
  Ints::exec(sd::broadcast::Add, z.data(), info, y, y_info.data(), z.data(), info, dimension.data(),
             static_cast<int>(dimension.size()), nullptr, nullptr, nullptr, nullptr, kind, start, stop);
  return z;
}

TEST_CASE("five kinds of loop change what a broadcast's range counts", "[tads]") {
  using enum sd::LoopKind::Kind;
  const std::vector<LongType> three{1, 3, 1, 0, 1, 'c'};
  CHECK(add_to_zeros(three, {1}, EWS1, 1, 2) == Twelve{0, 1, 0, 2, 0, 3});
  CHECK(add_to_zeros(three, {1}, BROADCAST_3D, 1, 2) == Twelve{0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3});
  CHECK(add_to_zeros(three, {1}, BROADCAST_4D, 2, 4) == Twelve{0, 0, 0, 0, 3, 3, 1, 1});
  CHECK(add_to_zeros({2, 2, 2, 2, 1, 0, 1, 'c'}, {2, 0}, BROADCAST_5D, 2, 4) ==
        Twelve{0, 0, 0, 0, 1, 3, 2, 4});
  CHECK(add_to_zeros({3, 1, 1, 2, 2, 2, 1, 0, 1, 'c'}, {}, BROADCAST_3D, 0, 1) == Twelve{1, 2, 1, 2, 1, 2});
  CHECK(add_to_zeros(three, {}, BROADCAST_SCALAR_Y, 1, 3) == Twelve{0, 0, 0, 0, 2, 2, 2, 2, 3, 3, 3, 3});
  CHECK_THROWS_WITH(add_to_zeros(three, {0}, BROADCAST_3D, 0, 2),
                    says("y has shape (3,), which does not match"));
  CHECK_THROWS_WITH(add_to_zeros(three, {1}, BROADCAST_3D, 0, 3), says("[0, 3) is not within z's 2 rows"));
  CHECK_THROWS_WITH(add_to_zeros(three, {1}, COMMON, 0, 5), says("[0, 5) is not within z's 4 TADs"));

  const LongType column[] = {2, 2, 1, 1, 1, 0, 1, 'c'};
  const LongType matrix[] = {2, 2, 2, 2, 1, 0, 1, 'c'};
  const int x[] = {10, 20};
  std::array z{1, 2, 3, 4};
  Ints::exec(sd::broadcast::Subtract, x, column, z.data(), matrix, z.data(), matrix, nullptr, 0, nullptr,
             nullptr, nullptr, nullptr, BROADCAST_SCALAR_X, 1, 2);
  CHECK(z == std::array{1, 2, 17, 16});
}

struct Digits {
  SD_OP_DEF static int op(int x, int y) { return 10 * x + y; }
  SD_HOST static SD_INLINE int op(int x, int y, int* params) { return params[0] * x + y; }
};

TEST_CASE("the scalar and broadcast classes take an OpType", "[tads]") {
  using Scalars = functions::scalar::ScalarTransform<int, int, int>;
  const LongType matrix[] = {2, 2, 2, 2, 1, 0, 1, 'c'};
  const LongType row[] = {1, 2, 1, 0, 1, 'c'};
  const int x[] = {1, 2, 3, 4};
  const int y[] = {5, 6};
  int axis = 0;
  int base = 100;
  std::array<int, 4> z{};
  Scalars::transform<Digits>(x, matrix, z.data(), matrix, y, &base, 0, 4);
  CHECK(z == std::array{105, 205, 305, 405});
  Scalars::transform<simdOps::RELU<int, int, int>>(x, 2, z.data(), 1, &x[1], nullptr, 2, 0, 2);
  CHECK(z == std::array{2, 3, 305, 405});
  Scalars::transform(sd::scalar::Pow, x, 1, z.data(), 1, &x[1], nullptr, 4, 1, 4);
  CHECK(z == std::array{2, 4, 9, 16});
  Scalars::transform<Digits>(x, matrix, &base, z.data(), matrix, y, &axis, 1, nullptr, nullptr, nullptr,
                             nullptr, 0, 2);
  CHECK(z == std::array{105, 206, 305, 406});
  Ints::exec<Digits>(x, matrix, y, row, z.data(), matrix);
  CHECK(z == std::array{15, 26, 35, 46});
  Ints::exec<Digits>(x, matrix, y, row, z.data(), matrix, &axis, 1, nullptr, nullptr, nullptr, nullptr,
                     sd::LoopKind::COMMON, 0, 2);
  CHECK(z == std::array{15, 25, 36, 46});
  Ints::execInverse<Digits>(y, row, x, matrix, z.data(), matrix, &axis, 1, nullptr, nullptr, nullptr, nullptr,
                            0, 2);
  CHECK(z == std::array{51, 52, 63, 64});
  Ints::exec<simdOps::Subtract<int, int, int>>(x, matrix, y, row, z.data(), matrix);
  CHECK(z == std::array{-4, -4, -2, -2});
  std::array<bool, 4> flags{};
  functions::broadcast::BroadcastBool<int, bool>::exec<simdOps::LessThan<int, bool>>(
      x, matrix, &x[1], row, flags.data(), matrix, nullptr);
  CHECK(flags == std::array{true, true, false, false});
}

struct Exceeds {
  SD_OP_DEF static bool op(int x, int y, int* params) { return x > y + params[0]; }
};

TEST_CASE("the bool and int classes take an OpType", "[tads]") {
  using Bools = functions::broadcast::BroadcastBool<int, bool>;
  const LongType matrix[] = {2, 2, 2, 2, 1, 0, 1, 'c'};
  const LongType row[] = {1, 2, 1, 0, 1, 'c'};
  const int x[] = {1, 2, 6, 4};
  const int y[] = {0, 4};
  int axis = 0;
  int margin = 1;
  std::array<bool, 4> flags{};
  Bools::exec<Exceeds>(x, matrix, y, row, flags.data(), matrix, &margin, &axis, 1, nullptr, nullptr, nullptr,
                       nullptr, 0, 2);
  CHECK(flags == std::array{false, true, true, false});
  axis = 1;
  Bools::execInverse<Exceeds>(y, row, x, matrix, flags.data(), matrix, &margin, &axis, 1, nullptr, nullptr,
                              nullptr, nullptr, 0, 2);
  CHECK(flags == std::array{false, true, false, false});
  functions::scalar::ScalarBoolTransform<int, bool>::transform<Exceeds>(x, matrix, flags.data(), matrix,
                                                                        &x[1], &margin, 0, 4);
  CHECK(flags == std::array{false, false, true, true});

  std::array<int, 4> z{};
  functions::broadcast::BroadcastInt<int>::exec<simdOps::ShiftLeft<int>>(x, matrix, y, row, z.data(), matrix);
  CHECK(z == std::array{1, 32, 6, 64});
  functions::scalar::ScalarIntTransform<int>::transform<simdOps::IntXor<int>>(x, matrix, z.data(), matrix,
                                                                              &y[1], nullptr, 0, 4);
  CHECK(z == std::array{5, 6, 2, 0});
}

TEST_CASE("libnd4j's shape functions read a shape info", "[tads]") {
  const LongType shape[] = {2, 4, 3, 1, 4, 0, 1, 'f'};
  const LongType empty[] = {0, 1 << 3, 1, 'c'};
  CHECK(shape::rank(shape) == 2);
  CHECK(shape::length(shape) == 12);
  CHECK(shape::shapeOf(shape)[1] == 3);
  CHECK(shape::stride(shape)[1] == 4);
  CHECK(shape::length(empty) == 0);
}

}  // namespace
}  // namespace dyad::test
