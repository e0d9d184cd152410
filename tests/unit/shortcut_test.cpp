// Which calls go straight to their kernel.
#include "cpu/shortcut.h"

#include "unit/support.h"

extern const bool tests_need_a_gpu = false;

namespace dyad::test {
namespace {

struct Arrays {
  std::vector<float> x = std::vector<float>(64, 6), y = std::vector<float>(64, 2), z = std::vector<float>(64);

  bool try_shortcut(OpId op, const ShapeInfo& x_info, const ShapeInfo& y_info, const ShapeInfo& z_info,
                    const Range* range = nullptr) {
    return cpu::try_shortcut(op, request_for(x_info, y_info, z_info, x.data(), y.data(), z.data()), range);
  }

  [[nodiscard]] int64_t count_of(float value) const { return std::ranges::count(z, value); }
};

TEST_CASE("small contiguous calls take the shortcut") {
  Arrays arrays;
  const ShapeInfo matrix = dense({4, 8});
  CHECK(arrays.try_shortcut(OpId::Add, matrix, matrix, matrix));
  CHECK(arrays.count_of(8) == 32);
  CHECK(arrays.try_shortcut(OpId::ReverseSubtract, matrix, dense({}), matrix));
  CHECK(arrays.count_of(-4) == 32);
  const Range range{3, 10};
  CHECK(arrays.try_shortcut(OpId::Pow, matrix, matrix, matrix, &range));
  CHECK(arrays.count_of(36) == 7);
  CHECK(arrays.try_shortcut(OpId::LessThan, matrix, matrix, dense({4, 8}, 'c', DType::Bool)));
  CHECK(arrays.try_shortcut(OpId::Ldexp, matrix, dense({4, 8}, 'c', DType::Int32), matrix));
}

TEST_CASE("a long row takes the shortcut only if its parts can run in any order") {
  std::vector<float> values(3000, 1);
  const ShapeInfo row = dense({1000});
  const auto takes = [&](const ShapeInfo& y, int y_at, int z_at) {
    return cpu::try_shortcut(OpId::Add, request_for(row, y, row, values.data(), &values[y_at], &values[z_at]),
                             nullptr);
  };
  CHECK(takes(row, 1000, 1000));
  CHECK(takes(row, 2000, 1000));
  CHECK(takes(dense({}), 1000, 1001));
  CHECK_FALSE(takes(row, 1999, 1000));
  CHECK_FALSE(takes(row, 1000, 1999));
  CHECK_FALSE(takes(dense({}), 1000, 1000));
  CHECK_FALSE(takes(dense({}), 1999, 1000));
}

TEST_CASE("the shortcut writes nothing for a call that it leaves") {
  Arrays arrays;
  const ShapeInfo matrix = dense({4, 8});
  const Range past_the_end{0, 33};
  CHECK_FALSE(arrays.try_shortcut(OpId::Add, matrix, dense({4, 8}, 'f'), matrix));
  CHECK_FALSE(arrays.try_shortcut(OpId::Add, matrix, dense({4, 8}, 'c', DType::Int32), matrix));
  CHECK_FALSE(arrays.try_shortcut(OpId::Add, matrix, dense({5}), matrix));
  CHECK_FALSE(arrays.try_shortcut(OpId::Add, matrix, dense({8}), matrix));
  CHECK_FALSE(arrays.try_shortcut(OpId::Axpy, matrix, matrix, matrix));
  CHECK_FALSE(arrays.try_shortcut(OpId::Add, matrix, matrix, matrix, &past_the_end));
  const Request shifted = request_for(matrix, matrix, matrix, arrays.z.data(), arrays.y.data(), &arrays.z[1]);
  CHECK_FALSE(cpu::try_shortcut(OpId::Add, shifted, nullptr));
  CHECK(arrays.count_of(0) == 64);
}

}  // namespace
}  // namespace dyad::test
