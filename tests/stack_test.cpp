// A call may come from a fibre, or from a JVM thread that has only its reserve of stack left.
#include <dyad/any_calls.h>
#include <dyad/npy.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "support/catch.h"

namespace dyad::test {
namespace {

// Dyad promises 32 KiB, and JNI's own frames take up to 6 of them.
constexpr ptrdiff_t kMostStackBytes = 26 << 10;

// Runs the call on a stack that is filled with a pattern, and finds how far down it has changed.
ptrdiff_t stack_bytes_of(const std::function<void()>& call) {
  static constexpr char kPattern = 0x5a;
  struct Probe {
    const std::function<void()>& call;
    const char* top;
  } probe{call, nullptr};
  const auto run = [](void* argument) -> void* {
    auto& given = *static_cast<Probe*>(argument);
    given.top = static_cast<const char*>(__builtin_frame_address(0));
    given.call();
    return nullptr;
  };
  std::vector<char> stack(1 << 20, kPattern);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, run, &probe) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return probe.top - &*std::ranges::find_if(stack, [](char byte) { return byte != kPattern; });
}

AnyArray square(DType type, int64_t side) {
  const AnyArray array = AnyArray::empty(type, std::array{side, side});
  array.assign(1);
  return array;
}

// A refusal is measured too, since unwinding needs stack of its own.
bool try_to_apply(const OpInfo& op, const AnyArray& x, const AnyArray& y, const AnyArray& z) try {
  static constexpr double kExtras[] = {0.25, 1, 2, 3};
  const std::array<ArrayOrNumber, 3> operands{x, y, x};
  evaluate(op.id, std::span(operands).first(op.arity), z,
           {.extras = std::span(kExtras).first(op.extra_count)});
  return true;
} catch (const Error&) {
  return false;
}

TEST_CASE("the measure of stack sees a large frame", "[capped]") {
  CHECK(stack_bytes_of([] {
          volatile char frame[40 << 10];
          frame[0] = 1;
          frame[1] = frame[0];
        }) >= 40 << 10);
}

TEST_CASE("no op needs much stack, when its inputs are converted, transposed and copied",
          "[engine][capped]") {
  for (const OpInfo& op : all_ops()) {
    bool has_run = false;
    for (const DType type : {DType::UInt8, DType::Int64, DType::Float16, DType::Float32, DType::Float64}) {
      INFO(op.name << " " << name_of(type));
      const AnyArray x = square(type, 70);
      const AnyArray transposed = x.transposed();
      const AnyArray narrow = square(DType::Int8, 70).transposed();
      const AnyArray z = op.family == Family::Bool ? square(DType::Bool, 70) : x;
      CHECK(stack_bytes_of([&] { has_run |= try_to_apply(op, transposed, narrow, z); }) <= kMostStackBytes);
    }
    CHECK(has_run);
  }
}

TEST_CASE("no other kind of call needs much stack", "[engine][capped]") {
  Formula formula(2);
  const auto of_two_steps = [&](OpId first, OpId second) {
    return AnyFused(formula, std::array{formula.add_step(
                                 second, std::array{formula.add_step(first, std::array{0, 1}), 0})});
  };
  const AnyFused plain = of_two_steps(OpId::Multiply, OpId::Add);
  const AnyFused heavy = of_two_steps(OpId::Pow, OpId::LogPoissonLossFull);
  const AnyFused costly = of_two_steps(OpId::Pow, OpId::IGamma);
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("dyad-stack-" + std::to_string(getpid()) + ".npy");
  // The larger arrays are shared between threads.
  for (const int64_t side : {70, 400}) {
    const AnyArray x = square(DType::Float32, side);
    const AnyArray transposed = x.transposed();
    const AnyArray narrow = square(DType::Float16, side).transposed();
    const std::array<ArrayOrNumber, 2> inputs{transposed, narrow};
    AnyBatch batch(OpId::Pow);
    batch.add(transposed, narrow, x);
    CHECK(stack_bytes_of([&] { apply(OpId::Pow, transposed, narrow, x); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { plain.run(inputs, std::array{&x}, {}); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { costly.run(inputs, std::array{&x}, {}); }) <= kMostStackBytes);
    const AnyArray row = x.select(0, 0);
    const std::array<ArrayOrNumber, 2> rows{row, row};
    CHECK(stack_bytes_of([&] { heavy.run(rows, std::array{&row}, {}); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { costly.run(rows, std::array{&row}, {}); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { batch.run(); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { (void)narrow.copy(DType::Int32, Device::cpu()); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { (void)narrow.to_string(); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { save_npy(file, narrow.slice(0, 0, side, 2)); }) <= kMostStackBytes);
    CHECK(stack_bytes_of([&] { (void)load_npy(file); }) <= kMostStackBytes);
  }
  std::filesystem::remove(file);
}

}  // namespace
}  // namespace dyad::test
