// The order that the planner chooses, and when an input is copied.
#include "engine/boxes.h"
#include "engine/run.h"
#include "unit/support.h"

namespace dyad::test {
namespace {

Plan plan_of(const ShapeInfo& x, const ShapeInfo& y, const ShapeInfo& z) {
  Prepared<PairwiseTask> prepared;
  check_task(kOp<OpId::Add>, request_for(x, y, z), prepared.task);
  prepared.make_plan();
  return prepared.plan;
}

// Lists each axis's extent and its stride in floats, fastest first.
Numbers axes_of(const Plan& plan, int operand) {
  Numbers numbers;
  for (const Axis& axis : std::span(plan.axes[operand].axis, plan.axes[operand].rank))
    numbers.insert(numbers.end(), {axis.extent, axis.stride / 4});
  return numbers;
}

TEST_CASE("arrays of one order merge into one row") {
  for (const char order : {'c', 'f'}) {
    const ShapeInfo array = dense({4, 1, 5, 6}, order);
    const Plan plan = plan_of(array, array, array);
    CHECK_FALSE(plan.tiled);
    for (const int operand : {kX, kY, kZ}) CHECK(axes_of(plan, operand) == Numbers{120, 1});
  }
}

TEST_CASE("a broadcast input has stride 0, and does not split the others") {
  const ShapeInfo images = dense({8, 3, 7, 7});
  const Plan plan = plan_of(images, dense({3, 1, 1}), images);
  CHECK(axes_of(plan, kX) == Numbers{1176, 1});
  CHECK(axes_of(plan, kY) == Numbers{49, 0, 3, 1, 8, 0});
  CHECK(axes_of(plan_of(images, dense({}), images), kY) == Numbers{1176, 0});
}

TEST_CASE("a reversed z is written forwards") {
  const ShapeInfo backward = strided({10}, {-1});
  const Plan plan = plan_of(backward, dense({10}), backward);
  CHECK(axes_of(plan, kZ) == Numbers{10, 1});
  CHECK(axes_of(plan, kY) == Numbers{10, -1});
  CHECK(plan.axes[kZ].offset == -36);
  CHECK(plan.axes[kY].offset == 36);
}

TEST_CASE("a transposed input is tiled along z's fastest axis and its own") {
  const ShapeInfo z = dense({32, 5, 64});
  const Plan plan = plan_of(z, dense({32, 5, 64}, 'f'), z);
  CHECK(plan.tiled);
  CHECK(axes_of(plan, kZ) == Numbers{64, 1, 32, 320, 5, 64});
  CHECK(axes_of(plan, kY) == Numbers{64, 160, 32, 1, 5, 32});
}

TEST_CASE("small planes and short rows are not tiled") {
  for (const Numbers& shape : {Numbers{8, 8}, Numbers{1000, 3}})
    CHECK_FALSE(plan_of(dense(shape), dense(shape, 'f'), dense(shape)).tiled);
}

TEST_CASE("a range is cut into a few whole boxes") {
  const ShapeInfo array = dense({10, 10, 10}, 'f');
  Prepared<PairwiseTask> prepared;
  check_task(kOp<OpId::Add>, request_for(array, array, array), prepared.task);
  prepared.make_plan(123, 666);
  SharedAxes shared;
  REQUIRE(find_shared_axes(prepared.plan, shared));
  Numbers lengths;
  for_each_box(shared, 123, 789, [&](SharedAxes& box) {
    plan_in_memory_order(box, prepared.plan);
    lengths.push_back(prepared.plan.length);
  });
  CHECK(lengths == Numbers{7, 70, 500, 80, 9});
}

TEST_CASE("an input is copied only if writing z could change it") {
  float memory[64] = {};
  const auto is_copied = [&](const ShapeInfo& view, int x_start, int z_start) {
    PairwiseTask task;
    check_task(kOp<OpId::Add>, request_for(view, view, view), task);
    const auto at = [&](int start) { return reinterpret_cast<char*>(memory + start); };
    return must_copy(task, Binding{{at(x_start), at(z_start), at(z_start)}, {}}, kX);
  };
  CHECK_FALSE(is_copied(dense({8}), 0, 0));
  CHECK_FALSE(is_copied(dense({8}), 0, 8));
  CHECK_FALSE(is_copied(strided({8}, {2}), 0, 1));
  CHECK_FALSE(is_copied(strided({4, 4}, {8, 1}), 0, 4));
  CHECK(is_copied(dense({8}), 0, 7));
  CHECK(is_copied(strided({8}, {2}), 0, 2));
}

}  // namespace
}  // namespace dyad::test
