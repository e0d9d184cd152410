// Which GPU kernel a call gets, and how that kernel is told to reach each operand. None of it needs a GPU.
#include <loops/cuda/schedule.h>

#include <random>

#include "cuda/planning.h"
#include "engine/task.h"
#include "unit/support.h"

namespace dyad::test {
namespace {

using namespace gpu;

// A call on made-up addresses.
struct GpuCall {
  GpuCall(const ShapeInfo& x, const ShapeInfo& y, const ShapeInfo& z, const Op& op = kOp<OpId::Add>,
          uintptr_t y_address = 2 << 20)
      : infos{x, y, z} {
    check_task(op, request_for(infos[kX], infos[kY], infos[kZ]), prepared.task);
    prepared.make_plan();
    const auto at = [](uintptr_t address) { return ieee::bit_cast<char*>(address); };
    const int8_t minus_three = -3;
    call = make_kernel_call(
        prepared.task, {{at(1 << 20), at(y_address), at(3 << 20)}, {0, bits_at(&minus_three, DType::Int8)}});
    is_direct = make_direct_plan(call, prepared.plan, direct);
  }

  [[nodiscard]] Access access(int position) const { return direct.operand[position].access; }

  [[nodiscard]] Schedule schedule() const {
    Schedule result{};
    AxisWithDivisor steps[kOperandCount * kMaxRank];
    REQUIRE_FALSE(make_schedule(call, prepared.plan, result, steps));
    return result;
  }

  std::array<ShapeInfo, kOperandCount> infos;
  Prepared<PairwiseTask> prepared;
  KernelCall call;
  DirectPlan direct;
  bool is_direct;
};

TEST_CASE("a period divides every position exactly") {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat
  int wrong = 0;
  for (int log2 = 1; int64_t{1} << log2 <= kMaxDirectLength; ++log2) {
    const uint32_t power = 1U << log2;
    std::vector periods{power, power / 2 + 1, std::max(power - 1, 2U)};
    for (int i = 0; i < 1000; ++i) periods.push_back(power - static_cast<uint32_t>(random()) % (power / 2));
    for (const uint32_t period : periods) {
      // The error grows with the position, and shows first just below a multiple.
      const uint32_t last_multiple = static_cast<uint32_t>(2 * kMaxDirectLength - 1) / period * period;
      for (const uint32_t position : {0U, period - 1, period, last_multiple - 1, last_multiple})
        wrong += position / Period::of(period) == position / period ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("a direct plan gives each position the offset that the plan's axes do") {
  const ShapeInfo z = dense({3, 4, 5, 6});
  for (const ShapeInfo& y : {dense({3, 4, 5, 6}, 'f'), dense({4, 1, 6}), dense({3, 1, 5, 1}),
                             strided({3, 4, 5, 6}, {-200, 40, -7, 1}), strided({8, 45}, {50, 1})}) {
    const GpuCall call(z, y, z);
    REQUIRE(call.is_direct);
    const OperandAxes& axes = call.prepared.plan.axes[kY];
    Numbers offsets;
    Numbers wanted;
    for (uint32_t position = 0; position < call.direct.length; ++position) {
      offsets.push_back(call.direct.offset_at(call.direct.operand[kY], position));
      wanted.push_back(0);
      for (int64_t axis = 0, rest = position; axis < axes.rank; rest /= axes.axis[axis++].extent)
        wanted.back() += rest % axes.axis[axis].extent * axes.axis[axis].stride;
    }
    CHECK(offsets == wanted);
  }
}

TEST_CASE("each operand of a direct plan gets the widest access that its own layout allows") {
  const ShapeInfo even = dense({6, 8});
  CHECK(GpuCall(even, dense({8}), even).access(kY) == Access::Packed);
  CHECK(GpuCall(even, strided({6, 8}, {12, 1}), even).access(kY) == Access::Packed);
  CHECK(GpuCall(even, dense({6, 1}), even).access(kY) == Access::Repeated);
  CHECK(GpuCall(even, strided({6, 8}, {9, 1}), even).access(kY) == Access::Strided);
  CHECK(GpuCall(even, strided({6, 8}, {16, 2}), even).access(kY) == Access::Strided);
  CHECK(GpuCall(even, even, even, kOp<OpId::Add>, (2 << 20) + 4).access(kY) == Access::Strided);

  const GpuCall odd(dense({6, 7}), dense({7}), dense({6, 7}));
  CHECK(odd.access(kX) == Access::Packed);
  CHECK(odd.access(kY) == Access::Scattered);
  CHECK(odd.access(kZ) == Access::Packed);
}

TEST_CASE("a value from the host is converted there, and takes its place in the op's order") {
  const ShapeInfo floats = dense({8});
  const GpuCall call(floats, dense({}, 'c', DType::Int8), floats, kOp<OpId::ReverseDivide>, 0);
  CHECK(call.access(kX) == Access::ByValue);
  CHECK(ieee::bit_cast<std::array<float, 2>>(call.direct.operand[kX].data) == std::array{-3.0F, -3.0F});
  CHECK(call.direct.prepares_inputs == 0);

  const GpuCall mixed(floats, dense({8}, 'c', DType::Int8), floats);
  CHECK(mixed.access(kY) == Access::Narrow);
  CHECK(mixed.direct.prepares_inputs == 1);
}

TEST_CASE("there is no direct plan for many axes, far offsets or an operand wider than the op") {
  const ShapeInfo five = dense({2, 2, 2, 2, 2});
  CHECK_FALSE(GpuCall(five, dense({2, 1, 2, 1, 2}), five).is_direct);
  CHECK(GpuCall(five, dense({2, 2, 2, 1, 2}), five).is_direct);
  CHECK_FALSE(GpuCall(dense({2}), strided({2}, {1 << 29}), dense({2})).is_direct);
  CHECK(GpuCall(dense({2}), strided({2}, {(1 << 29) - 1}), dense({2})).is_direct);
  CHECK_FALSE(GpuCall(dense({8}), dense({8}, 'c', DType::Int64), dense({8})).is_direct);
}

TEST_CASE("tiles take large transposes, and long arrays whose threads would keep few bytes in flight") {
  const auto goes_direct = [](const Numbers& shape, DType type, char y_order, const Op& op) {
    const ShapeInfo z = dense(shape, 'c', type);
    const GpuCall call(z, dense(shape, y_order, type), z, op);
    return call.is_direct && prefers_direct(call.direct, call.call.pack(), call.prepared.plan.tiled);
  };
  using enum DType;
  for (const Numbers& shape : {Numbers{500, 500}, Numbers{5000, 5000}}) {
    const bool is_small = shape[0] == 500;
    CHECK(goes_direct(shape, Float32, 'c', kOp<OpId::Add>));
    CHECK(goes_direct(shape, Int8, 'c', kOp<OpId::FloorMod>));
    CHECK(goes_direct(shape, Float32, 'f', kOp<OpId::Add>) == is_small);
    CHECK(goes_direct(shape, Float32, 'c', kOp<OpId::ReversePow>));
    CHECK(goes_direct(shape, Float64, 'c', kOp<OpId::ReversePow>) == is_small);
    CHECK(goes_direct(shape, Float64, 'c', kOp<OpId::Add>) == is_small);
  }
}

TEST_CASE("the flat kernel takes only heavy ops on whole packs of long, flat operands of one type") {
  const auto is_flat = [](const Numbers& shape, const Numbers& y_shape, DType y_type, const Op& op) {
    const ShapeInfo z = dense(shape, 'c', DType::Float32);
    return suits_flat_kernel(GpuCall(z, dense(y_shape, 'c', y_type), z, op).direct);
  };
  using enum DType;
  const Numbers large{2000, 2000};
  CHECK(is_flat(large, large, Float32, kOp<OpId::Pow>));
  CHECK(is_flat(large, {1}, Float32, kOp<OpId::Atan2>));
  CHECK(!is_flat(large, large, Float32, kOp<OpId::Add>));
  CHECK(!is_flat(large, large, Float32, kOp<OpId::IGamma>));
  CHECK(!is_flat(large, large, Float16, kOp<OpId::Pow>));
  CHECK(!is_flat(large, {2000}, Float32, kOp<OpId::Pow>));
  CHECK(!is_flat(large, {2000, 1}, Float32, kOp<OpId::Pow>));
  CHECK(!is_flat({2001, 2001}, {1}, Float32, kOp<OpId::Pow>));
  CHECK(!is_flat({200, 200}, {1}, Float32, kOp<OpId::Pow>));
}

TEST_CASE("tiles cover the array, and fit the shared memory of a kernel that plans for itself") {
  for (int type = 0; type < kDTypeCount; ++type) {
    for (const Numbers& shape : {Numbers{40, 50}, Numbers{5000, 3000}, Numbers{9, 700, 700}}) {
      for (const char order : {'c', 'f'}) {
        const ShapeInfo z = dense(shape, 'c', static_cast<DType>(type));
        for (const ShapeInfo& y :
             {dense(shape, order, static_cast<DType>(type)), dense(shape, order, DType::Int64)}) {
          const Schedule schedule = GpuCall(z, y, z).schedule();
          CHECK(schedule.tiles << schedule.log2_cells >= schedule.length);
          CHECK(schedule.shared_bytes <= kMaxSharedBytes);
          CHECK((schedule.port[kY].layout == LayoutClass::Transposed) == schedule.tiled);
        }
      }
    }
  }
}

TEST_CASE("a tile's loop stays on a constant's first pack, in whichever place the op takes it") {
  const Schedule schedule =
      GpuCall(dense({5000}), dense({}), dense({5000}), kOp<OpId::ReversePow>).schedule();
  CHECK(schedule.cell_mask[kX] == 0);
  CHECK(schedule.cell_mask[kY] == ~0U);
}

TEST_CASE("a large transpose gets square tiles") {
  const Schedule schedule =
      GpuCall(dense({4096, 4096}), dense({4096, 4096}, 'f'), dense({4096, 4096})).schedule();
  CHECK(schedule.tiled);
  CHECK(schedule.log2_cells == 2 * schedule.log2_width);
  CHECK(schedule.has_aligned_tiles);
}

}  // namespace
}  // namespace dyad::test
