// Which GPU kernel a call gets, and how that kernel is told to reach each operand. None of it needs a GPU.
#include <loops/cuda/schedule.h>

#include <cstring>
#include <random>
#include <thread>

#include "cuda/planning.h"
#include "cuda/remembered_lists.h"
#include "cuda/tuning.h"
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

TEST_CASE("a long divisor is exact, and so is its short form") {
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat
  int wrong = 0;
  for (int log2 = 1; log2 <= 62; ++log2) {
    const uint64_t power = uint64_t{1} << log2;
    std::vector values{power, power / 2 + 1};
    for (int i = 0; i < 1000; ++i) values.push_back(power - random() % (power / 2));
    for (const uint64_t value : values) {
      const auto divisor = Divisor<uint64_t>::of(value);
      const uint64_t last_multiple = (uint64_t{1} << 62) / value * value;
      for (const uint64_t number : {value - 1, value, last_multiple - 1, last_multiple})
        wrong += number / divisor == number / value ? 0 : 1;
      const auto short_multiple = static_cast<uint32_t>(std::max<uint64_t>(kMaxTiles / value * value, 1));
      for (const uint32_t number : {short_multiple - 1, short_multiple, uint32_t{kMaxTiles}})
        wrong += number / divisor.in_32_bits() == number / value ? 0 : 1;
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
  CHECK(mixed.access(kY) == Access::Retyped);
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
    CHECK(goes_direct(shape, Float32, 'c', kOp<OpId::ReversePow>) == is_small);
    CHECK(goes_direct(shape, Float64, 'c', kOp<OpId::Add>) == is_small);
  }
}

TEST_CASE("tiles take a long array of integers that is divided by a single one") {
  const auto goes_direct = [](DType type, const Op& op) {
    const ShapeInfo z = dense({5000, 5000}, 'c', type);
    const GpuCall call(z, dense({}, 'c', type), z, op);
    return prefers_direct(call.direct, call.call.pack(), false);
  };
  CHECK_FALSE(goes_direct(DType::Int32, kOp<OpId::FloorDiv>));
  CHECK(goes_direct(DType::Int32, kOp<OpId::ReverseDivide>));
  CHECK(goes_direct(DType::Int32, kOp<OpId::Add>));
  CHECK(goes_direct(DType::Float32, kOp<OpId::FloorDiv>));
}

TEST_CASE("a grid has a thread for each pack, unless its kernel loops") {
  const DType type = GENERATE(DType::Int8, DType::Float16, DType::Float32, DType::Float64);
  const bool is_guessed = GENERATE(false, true);
  for (const int64_t length : {int64_t{1}, int64_t{4097}, kShortestHeavyPair + 1, kMaxDirectLength / 4 - 1}) {
    const ShapeInfo z = dense({length}, 'c', type);
    GpuCall light(z, z, z);
    const unsigned pack = light.call.pack();
    const int64_t covered = int64_t{choose_grid(light.direct, pack, is_guessed)} * kThreads * pack;
    CHECK(covered * (is_guessed && pack <= kLongestLoopingPack ? kMostGuessedPacks : 1) >= length);

    // A thread of a heavy op prefetches its own next pack.
    GpuCall heavy(z, z, z, kOp<OpId::Pow>);
    const unsigned blocks = choose_grid(heavy.direct, pack, is_guessed);
    CHECK(heavy.direct.lookahead == blocks * kThreads * pack);
  }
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
          CHECK((schedule.port[kY].access == Access::Transposed) == schedule.tiled);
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

// Plays both the host and the kernel of a call on a shape info. It returns whether the host had the right
// guess.
bool call_with(RememberedLists& remembered, const ShapeInfo& info, bool is_captured = false) {
  List list{reinterpret_cast<const std::byte*>(info.data()), nullptr, 0, 0, List::kByRank};
  std::byte guess[kLongestRemembered];
  remembered.recall(list, !is_captured, guess);
  const bool is_right = list.guessed != 0 && std::memcmp(guess, info.data(), list.guessed) == 0;
  if (!is_right && list.pinned_copy != nullptr)
    std::memcpy(list.pinned_copy, info.data(), kLongestRemembered);
  return is_right;
}

TEST_CASE("a list is guessed once two calls have seen it, until newer addresses take its place") {
  std::array<RememberedLists::Slot, 2> slots{};
  RememberedLists remembered(slots);
  const auto calls_until_guessed = [&](const ShapeInfo& info) {
    int calls = 0;
    while (calls < 9 && !call_with(remembered, info)) ++calls;
    return calls;
  };
  std::array infos{dense({2, 3}), dense({2, 3}), dense(Numbers(8, 2))};
  for (int call = 0; call < 3; ++call) CHECK_FALSE(call_with(remembered, infos[0], true));
  CHECK(calls_until_guessed(infos[0]) == 2);
  CHECK(call_with(remembered, infos[0], true));
  infos[0] = dense({7});
  CHECK(calls_until_guessed(infos[0]) == 2);
  CHECK(calls_until_guessed(infos[1]) == 2);
  CHECK(calls_until_guessed(infos[0]) == 0);
  CHECK(calls_until_guessed(infos[2]) == 9);  // It is too long.
  CHECK(calls_until_guessed(infos[1]) == 0);
  CHECK(calls_until_guessed(infos[0]) == 2);
}

TEST_CASE("threads that remember lists at once each get slots of their own") {
  constexpr size_t kThreadCount = 8;
  constexpr size_t kEach = 500;
  std::vector<RememberedLists::Slot> slots(kThreadCount * kEach);
  RememberedLists remembered(slots);
  std::vector<ShapeInfo> infos;
  for (size_t i = 0; i < slots.size(); ++i) infos.push_back(dense({static_cast<int64_t>(i)}));
  std::vector<std::jthread> threads;
  for (size_t first = 0; first < infos.size(); first += kEach) {
    threads.emplace_back([&, first] {
      for (size_t call = 0; call < 2 * kEach; ++call) call_with(remembered, infos[first + call % kEach]);
    });
  }
  threads.clear();
  CHECK(std::ranges::all_of(infos, [&](const ShapeInfo& info) { return call_with(remembered, info); }));
}

}  // namespace
}  // namespace dyad::test
