// dyad_reduce. The formulas' tests cover its values.
#include <dyad/dyad.h>

#include "support/catch.h"
#include "support/job.h"

namespace dyad::test {
namespace {

int reduce(int reduction, const View& x, const std::vector<int>* axes, const View& z, double ddof = 0) {
  return dyad_reduce(reduction, x.data(), x.shape_info().data(), axes != nullptr ? axes->data() : nullptr,
                     axes != nullptr ? static_cast<int>(axes->size()) : 0, ddof, z.data(),
                     z.shape_info().data());
}

TEST_CASE("z's shape tells dyad_reduce whether the axes stay", "[reductions]") {
  const View x = View::of(DType::Float32, {1, 2, 3, 5, 7, 9}, {2, 3});
  const std::vector last{-1};
  for (const Shape& shape : {Shape{2}, Shape{2, 1}}) {
    const View z = View::dense(DType::Float64, shape);
    require_ok(reduce(DYAD_VAR, x, &last, z, 1));
    CHECK(z.values() == Values{1, 4});
  }
  const View position = View::dense(DType::Int32, {1, 1});
  require_ok(reduce(DYAD_ARGMAX, x, nullptr, position));
  CHECK(position.values() == Values{5});
}

TEST_CASE("a short dense array has the bits that any other path gives it", "[engine][reductions]") {
  Random random(1);
  const std::vector first{0};
  for (int trial = 0; trial < 400; ++trial) {
    const View x = View::dense(trial % 2 == 0 ? DType::Float32 : DType::Float64,
                               {1 + below(random, trial < 300 ? 300 : 4200)});
    for (int64_t i = 0; i < x.length(); ++i)
      store(x.type, from_real(uniform(random, -1, 1), x.type), x.element(i));
    const int reduction = pick(random, std::array{DYAD_SUM, DYAD_MEAN, DYAD_MAX, DYAD_MIN});
    const View quick = View::dense(x.type, {});
    const View planned = quick.cloned();
    require_ok(reduce(reduction, x, nullptr, quick));
    require_ok(reduce(reduction, x, &first, planned));
    CHECK_NOTHING_FOUND(find_difference(quick, planned));
  }
}

TEST_CASE("dyad_reduce takes an array that only its flag makes empty", "[reductions]") {
  const int64_t empty[] = {0, DYAD_TYPE_FLOAT32 | kEmptyBit, 1, 'c'};
  const View z = View::dense(DType::Float32, {});
  require_ok(dyad_reduce(DYAD_PROD, nullptr, empty, nullptr, 0, 0, z.data(), z.shape_info().data()));
  CHECK(z.values() == Values{1});
}

TEST_CASE("dyad_reduce refuses a bad call with nothing written", "[reductions]") {
  const View x = View::of(DType::Float32, {1, 2, 3});
  const View z = View::of(DType::Float32, {7}, {});
  const auto check = [&](int status, const char* message) {
    CHECK(status == DYAD_BAD_ARGUMENT);
    CHECK_THAT(dyad_last_error(), says(message));
    CHECK(z.values() == Values{7});
  };
  const std::vector<int> many(300);
  const ShapeInfo x_info = x.shape_info();
  const ShapeInfo z_info = z.shape_info();
  const int64_t untyped[] = {0, 0, 1, 'c'};
  check(reduce(11, x, nullptr, z), "11 is not a dyad_reduction");
  check(reduce(DYAD_SUM, x, &many, z), "sum: more axes are listed than an array can have");
  check(dyad_reduce(DYAD_SUM, x.data(), x_info.data(), nullptr, 1, 0, z.data(), z_info.data()),
        "the list of axes is null");
  check(dyad_reduce(DYAD_SUM, nullptr, x_info.data(), nullptr, 0, 0, z.data(), z_info.data()),
        "x's data pointer is null");
  check(dyad_reduce(DYAD_SUM, x.data(), nullptr, nullptr, 0, 0, z.data(), z_info.data()),
        "x's shape info is null");
  check(dyad_reduce(DYAD_SUM, x.data(), x_info.data(), nullptr, 0, 0, z.data(), untyped),
        "z's shape info names no known type");
}

}  // namespace
}  // namespace dyad::test
