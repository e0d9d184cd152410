// The legacy templates on the CPU. This file sees no CUDA header.
#include <loops/pairwise_bool.h>
#include <loops/pairwise_int.h>
#include <loops/pairwise_transform.h>

#include "support/catch.h"
#include "support/legacy_classes.h"
#include "support/simd_ops.h"

namespace {

using namespace functions::pairwise_transforms;
using dyad::test::says;
using Floats = PairWiseTransform<float, float, float>;

}  // namespace

namespace dyad::test {
namespace {

std::vector<uint64_t> random_cuts(int64_t length) {
  static Random random(1);
  std::vector<uint64_t> cuts{0, static_cast<uint64_t>(length)};
  for (int64_t i = below(random, 5); i > 0; --i)
    cuts.push_back(static_cast<uint64_t>(below(random, length + 1)));
  std::ranges::sort(cuts);
  return cuts;
}

void run_range(const Job& job, uint64_t start, uint64_t stop) {
  legacy_class_for(job).shaped(job.op_num(), job.x.data(), words(job.x.shape_info()), job.y.data(),
                               words(job.y.shape_info()), job.z.data(), words(job.z.shape_info()),
                               legacy_extras(job).data(), start, stop);
}

void run_in_ranges(const Job& job) {
  const auto cuts = random_cuts(job.z.length());
  for (size_t i = cuts.size() - 1; i > 0; --i) run_range(job, cuts[i - 1], cuts[i]);
}

void run_strided(const Job& job) {
  const auto cuts = random_cuts(job.z.length());
  for (size_t i = 1; i < cuts.size(); ++i) {
    legacy_class_for(job).strided(job.op_num(), job.x.data(), job.x.strides[0], job.y.data(),
                                  job.y.strides[0], job.z.data(), job.z.strides[0], legacy_extras(job).data(),
                                  job.z.length(), cuts[i - 1], cuts[i]);
  }
}

TEST_CASE("both forms of exec give dyad_exec's bits for every op and type", "[engine]") {
  for_each_dense_job(legacy_signatures(), 300, [](const Job& job) {
    check_same_bits(run_in_ranges, with_legacy_extras({job.op, job.x, job.y, job.z.cloned(), job.extras}));
    check_same_bits(run_strided, with_legacy_extras(job));
  });
}

// The one-lane code is the same whichever instruction set the engine chose, so this makes them all agree.
TEST_CASE("simdOps give dyad_exec's bits, even when compiled with contraction", "[engine][fma]") {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("fma")) skip("this CPU has no FMA");
#endif
  const auto run_simd_ops = [](const Job& job) {
    find_simd_ops_loop(job.op, job.x.type)(job.x.data(), job.y.data(), job.z.data(),
                                           legacy_extras(job).data(), job.z.length());
  };
  std::vector<Signature> signatures = uniform_signatures();
  for (Signature& signature : signatures) signature.least_arity = 2;
  for_each_dense_job(signatures, 3000,
                     [&](const Job& job) { check_same_bits(run_simd_ops, with_legacy_extras(job)); });
}

TEST_CASE("ranges of any layout give dyad_exec's bits", "[engine]") {
  for_each_scattered_job(legacy_signatures(), 1000,
                         [](const Job& job) { check_same_bits(run_in_ranges, with_legacy_extras(job)); });
}

TEST_CASE("the strided exec takes any strides", "[engine]") {
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Shape shape{1 + below(random, 300)};
    Job job = random_dense_job(random, legacy_signatures(), 0);
    for (View* view : {&job.x, &job.y, &job.z}) {
      *view = View::scattered(random, view->type, shape);
      if (view != &job.z && below(random, 5) == 0) view->strides = {0};
    }
    check_same_bits(run_strided, with_legacy_extras(job));
  }
}

TEST_CASE("a range writes exactly its own elements") {
  for_each_scattered_job(legacy_signatures(), 400, [](const Job& any_job) {
    const Job job = with_legacy_extras(any_job);
    const Job whole{job.op, job.x, job.y, job.z.cloned(), job.extras};
    run_on_cpu(whole);
    const auto cuts = random_cuts(job.z.length());
    const uint64_t start = cuts[cuts.size() / 2 - 1];
    const uint64_t stop = cuts[cuts.size() / 2];
    const View wanted = job.z.cloned();
    for (auto i = static_cast<int64_t>(start); i < static_cast<int64_t>(stop); ++i) {
      std::copy_n(whole.z.element(i), size_of(wanted.type), wanted.element(i));
    }
    run_range(job, start, stop);
    CAPTURE(job.describe(), start, stop);
    CHECK_NOTHING_FOUND(find_difference(job.z, wanted));
  });
}

}  // namespace
}  // namespace dyad::test

namespace {

constexpr sd::LongType kUntypedRow[] = {1, 3, 1, 0, 1, 99};

TEST_CASE("exec takes a table's op as an OpType") {
  const std::array<double, 3> x{2, 9, -8};
  const std::array<long long, 3> y{10, -1, 3};
  std::array<float, 3> z{};
  PairWiseTransform<double, long long, float>::exec<Pow<double, long long, float>>(
      x.data(), kUntypedRow, y.data(), kUntypedRow, z.data(), kUntypedRow, nullptr, 0, 3);
  CHECK(z == std::array<float, 3>{1024, 1.0F / 9, -512});

  std::array<long long, 3> shifted{};
  PairWiseIntTransform<long long>::exec<ShiftLeft<long long>>(y.data(), 1, y.data(), 1, shifted.data(), 1,
                                                              nullptr, 3, 0, 3);
  CHECK(shifted == std::array<long long, 3>{10240, 0, 24});

  std::array<bool, 3> above{};
  PairWiseBoolTransform<double, bool>::exec<GreaterThan<double, bool>>(x.data(), 1, x.data(), 0, above.data(),
                                                                       1, nullptr, 3, 0, 3);
  CHECK(above == std::array<bool, 3>{false, true, false});
}

struct Counted {
  static float op(int8_t x, float16 y, float* params) {
    params[1] += 1;
    return static_cast<float>(x) * params[0] + y;
  }
};

TEST_CASE("a caller's OpType gets the stored types and its own params, once for each element") {
  const std::array<int8_t, 6> x{1, 2, 3, 4, 5, 6};
  const std::array<float16, 3> y{0.5, 0.25, 0.125};
  constexpr sd::LongType kFortran[] = {2, 2, 3, 1, 2, 0, 1, 102};
  constexpr sd::LongType kC[] = {2, 2, 3, 3, 1, 0, 1, 99};
  std::array<float, 6> z{};
  std::array<float, 2> params{10, 0};
  using Mixed = PairWiseTransform<int8_t, float16, float>;
  Mixed::exec<Counted>(x.data(), kFortran, y.data(), kUntypedRow, z.data(), kC, params.data(), 1, 6);
  CHECK(z == std::array<float, 6>{0, 30.25, 50.125, 20.5, 40.25, 60.125});
  Mixed::exec<Counted>(x.data(), 2, y.data(), 0, z.data(), 1, params.data(), 3, 0, 3);
  CHECK(z == std::array<float, 6>{10.5, 30.5, 50.5, 20.5, 40.25, 60.125});
  CHECK(params[1] == 8);
}

struct NegatedAdd : Add<float, float, float> {
  static float op(float x, float y, float* params) { return -Add::op(x, y, params); }
};

TEST_CASE("a class derived from a table's op runs its own op") {
  const std::array<float, 3> x{1, 2, 3};
  std::array<float, 3> z{};
  Floats::exec<NegatedAdd>(x.data(), 1, x.data(), 1, z.data(), 1, nullptr, 3, 0, 3);
  CHECK(z == std::array<float, 3>{-2, -4, -6});
}

TEST_CASE("exec keeps the overlap promise within a call") {
  std::array<float, 5> a{1, 2, 4, 8, 16};
  Floats::exec(sd::pairwise::Subtract, &a[1], 1, a.data(), 1, &a[1], 1, nullptr, 4, 1, 4);
  CHECK(a == std::array<float, 5>{1, 2, 2, 4, 8});
}

TEST_CASE("the legacy members throw, and leave z alone") {
  const std::array<float, 3> x{1, 2, 3};
  std::array<float, 3> z{};
  const auto shaped = [&](int op, const sd::LongType* y_info, uint64_t start, uint64_t stop) {
    Floats::exec(op, x.data(), kUntypedRow, x.data(), y_info, z.data(), kUntypedRow, nullptr, start, stop);
  };
  const auto strided = [&](sd::LongType z_stride, sd::LongType n, uint64_t stop) {
    Floats::exec(sd::pairwise::Add, x.data(), 1, x.data(), 1, z.data(), z_stride, nullptr, n, 0, stop);
  };
  constexpr sd::LongType kDoubles[] = {1, 3, 1, 1 << 14, 1, 99};
  CHECK_THROWS_AS(shaped(99, kUntypedRow, 0, 3), std::runtime_error);
  CHECK_THROWS_AS(shaped(99, kUntypedRow, 0, 3), dyad::Error);
  CHECK_THROWS_WITH(shaped(0, kUntypedRow, 0, 4), says("the range [0, 4) is not within z's 3 elements"));
  CHECK_THROWS_WITH(shaped(0, kUntypedRow, 2, 1), says("the range [2, 1)"));
  CHECK_THROWS_WITH(shaped(0, kDoubles, 0, 3),
                    says("y's shape info says float64, but the template argument is float32"));
  CHECK_THROWS_WITH(shaped(sd::pairwise::Axpy, kUntypedRow, 0, 3), says("needs 1 extra parameter"));
  CHECK_THROWS_WITH(strided(1, 2, 3), says("the range [0, 3) is not within z's 2 elements"));
  CHECK_THROWS_WITH(strided(0, 3, 3), says("z has a zero stride"));
  CHECK_THROWS_WITH(strided(1, -3, 0), says("negative extent -3"));
  CHECK_THROWS_WITH(
      PairWiseIntTransform<float>::exec(0, x.data(), 1, x.data(), 1, z.data(), 1, nullptr, 3, 0, 3),
      says("takes integers"));
  CHECK(z == std::array<float, 3>{});
}

}  // namespace
