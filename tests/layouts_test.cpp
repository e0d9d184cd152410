// An element's bits do not depend on layout, position, overlap or threads.
#include <dyad/dyad.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <dyad/dyad.hpp>
#include <thread>

#include "support/catch.h"
#include "support/properties.h"

namespace dyad::test {
namespace {

TEST_CASE("random layouts give the dense result", "[engine]") {
  const auto check = [](const Job& job) { check_same_bits(run_on_cpu, job); };
  for_each_scattered_job(uniform_signatures(), 1500, check);
  for_each_scattered_job(all_signatures(), 700, check);
}

TEST_CASE("unaligned rows give the dense result", "[engine]") { check_unaligned_rows(run_on_cpu); }

TEST_CASE("layouts beyond the caches give the dense result", "[engine][large]") {
  check_large_layouts(run_on_cpu);
}

TEST_CASE("a scalar gives the bits of an array filled with it", "[engine]") {
  check_scalar_operands(run_on_cpu);
}

TEST_CASE("overlapping inputs are read before z is written", "[engine]") {
  check_overlaps(run_on_cpu);
  check_aliases(run_on_cpu);
}

TEST_CASE("an element's bits do not depend on its neighbours", "[engine]") {
  Random random(1);
  const auto one_at_a_time = [](const Job& job) {
    for (int64_t i = 0; i < job.z.length(); ++i) {
      run_on_cpu({job.op, job.x.with({}, {}, i), job.y.with({}, {}, i), job.z.with({}, {}, i), job.extras});
    }
  };
  const auto signatures = uniform_signatures();
  for (int trial = 0; trial < 1500; ++trial)
    check_same_bits(one_at_a_time, random_dense_job(random, signatures, 70));
}

// Pages with an inaccessible one on either side.
class GuardedPages {
 public:
  static constexpr size_t kBytes = 1 << 16;

  GuardedPages()
      : start_(static_cast<char*>(mmap(nullptr, 3 * kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    REQUIRE(mprotect(start_ + kBytes, kBytes, PROT_READ | PROT_WRITE) == 0);
  }
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;
  ~GuardedPages() { munmap(start_, 3 * kBytes); }

  [[nodiscard]] char* place(const View& view, bool at_end) const {
    char* data = start_ + (at_end ? 2 * kBytes - view.storage->size() : kBytes);
    std::ranges::copy(*view.storage, data);
    return data;
  }

 private:
  char* start_;
};

TEST_CASE("nothing outside an operand is touched", "[engine]") {
  const std::array<GuardedPages, 3> pages;
  Random random(1);
  const auto signatures = all_signatures();
  const auto uniform = uniform_signatures();
  for (int64_t trial = 0; trial < 4000; ++trial) {
    const int64_t length = 1 + trial / 2 % 140;
    Job job = random_dense_job(random, trial % 3 == 0 ? signatures : uniform, length);
    const int64_t step = 1 + below(random, 4);
    job.y = View::random(random, job.y.type, {(length - 1) * step + 1}).with({length}, {step});
    const auto beside_guards = [&](const Job& j) {
      const bool at_end = trial % 2 == 0;
      char* z = pages[kZ].place(j.z, at_end);
      require_ok(dyad_exec(j.family(), j.op_num(), pages[kX].place(j.x, at_end), j.x.shape_info().data(),
                           pages[kY].place(j.y, at_end), j.y.shape_info().data(), z, j.z.shape_info().data(),
                           j.extras.data(), static_cast<int>(j.extras.size())));
      std::copy_n(z, j.z.storage->size(), j.z.data());
    };
    check_same_bits(beside_guards, job);
  }
}

// The slack of up to a cache line gives every alignment; with none, the arrays touch their guards.
TEST_CASE("every small length and alignment stays within its operands", "[engine]") {
  const std::array<GuardedPages, 3> pages;
  Random random(2);
  for (const DType type : all_types()) {
    const int64_t size = size_of(type);
    for (int64_t length = 1; length * size <= 300; ++length) {
      const Job job{pick(random, std::array{OpId::Add, OpId::Divide, OpId::Pow}),
                    View::random(random, type, {length}), View::random(random, type, {length}),
                    View::dense(type, {length})};
      run_on_cpu(job);
      const ShapeInfo info = job.z.shape_info();
      for (int64_t slack = 0; slack * size < 64; ++slack) {
        const bool at_end = (length + slack) % 2 == 0;
        const View z = View::dense(type, {length + slack}).with({length}, {1}, at_end ? 0 : slack);
        const View wanted = z.holding(job.z);
        char* const storage = pages[kZ].place(z, at_end);
        require_ok(dyad_exec(job.family(), job.op_num(), pages[kX].place(job.x, at_end), info.data(),
                             pages[kY].place(job.y, !at_end), info.data(), storage + z.offset * size,
                             info.data(), nullptr, 0));
        std::copy_n(storage, z.storage->size(), z.storage->data());
        CHECK_NOTHING_FOUND(find_difference(z, wanted));
      }
    }
  }
}

TEST_CASE("rows of every short length give the dense result, and stay within their operands", "[engine]") {
  const std::array<GuardedPages, 3> pages;
  const auto beside_guards = [&](const Job& job) {
    const bool at_end = job.z.extents[1] % 2 == 0;
    char* const z = pages[kZ].place(job.z, at_end);
    const char* const x = job.x.storage == job.z.storage ? z : pages[kX].place(job.x, at_end);
    require_ok(dyad_exec(job.family(), job.op_num(), x, job.x.shape_info().data(),
                         pages[kY].place(job.y, at_end), job.y.shape_info().data(), z,
                         job.z.shape_info().data(), nullptr, 0));
    std::copy_n(z, job.z.storage->size(), job.z.data());
  };
  Random random(3);
  for (const DType type : {DType::Int8, DType::Float16, DType::BFloat16, DType::Float32, DType::Float64}) {
    for (int64_t length = 2; length * size_of(type) <= 270; ++length) {
      const int64_t rows = pick(random, std::array{2, 5, 70});
      const auto values = [&](const Shape& shape) { return View::random(random, type, shape); };
      const auto window = [&] {
        return values({rows * (length + 3) - 3}).with({rows, length}, {length + 3, 1});
      };
      const auto check = [&](const View& x, const View& y, const View& z) {
        const OpId op = pick(random, std::array{OpId::Add, OpId::ReverseSubtract, OpId::Divide,
                                                OpId::MaxPairwise, OpId::FMod});
        check_same_bits(beside_guards, {op, x, y, z});
      };
      for (const View& y : {values({rows, 1}), values({length}), window()}) {
        const View in_place = values({rows, length});
        check(in_place, y, in_place);
        check(values({rows, 1}), y, values({rows, length}));
        check(values({rows, length}), y, window());
      }
    }
  }
}

Job threaded_job(Random& random) {
  const Shape shape{523, 617};
  return {OpId::Pow, View::scattered(random, DType::Float32, shape),
          View::scattered(random, DType::Float16, shape), View::scattered(random, DType::Float32, shape)};
}

TEST_CASE("the thread count changes nothing", "[threads]") {
  Random random(1);
  for (const int threads : {1, 2, 3, 64, 0}) {
    const auto with_threads = [threads](const Job& job) {
      dyad_set_threads(threads);
      CHECK(dyad_threads() >= 1);
      CHECK((threads == 0 || dyad_threads() <= threads));
      run_on_cpu(job);
      dyad_set_threads(1);
    };
    for (int trial = 0; trial < 4; ++trial) check_same_bits(with_threads, threaded_job(random));
  }
  dyad_set_threads(0);
}

TEST_CASE("a burst of short calls, which comes to wake the workers, gives the same bits", "[threads]") {
  Random random(1);
  const auto in_a_burst = [](const Job& job) {
    for (int call = 0; call < 300; ++call) run_on_cpu(job);
  };
  const auto values = [&](const Shape& shape) { return View::random(random, DType::Float32, shape); };
  for (const Shape& y : {Shape{1001, 49}, Shape{1001, 1}, Shape{49}, Shape{}})
    check_same_bits(in_a_burst, {OpId::Subtract, values({1001, 49}), values(y), values({1001, 49})});
}

TEST_CASE("many callers run at once, while the thread limit changes", "[threads]") {
  Random random(1);
  const auto from_many_threads = [](const Job& job) {
    std::vector<View> results{job.z};
    while (results.size() < 16) results.push_back(job.z.cloned());
    {
      std::vector<std::jthread> callers;
      callers.reserve(results.size());
      for (int i = 0; i < std::ssize(results); ++i) {
        callers.emplace_back([&job, z = results[i], i] {
          for (int call = 0; call < 5; ++call) {
            dyad_set_threads((i + call) % 3);
            run_on_cpu({job.op, job.x, job.y, z});
          }
        });
      }
    }
    for (const View& result : results) CHECK_NOTHING_FOUND(find_difference(result, job.z));
  };
  check_same_bits(from_many_threads, threaded_job(random));
  dyad_set_threads(0);
}

TEST_CASE("callers' own threads share nothing unguarded", "[threads]") {
  Random random(1);
  const Job job = threaded_job(random);
  run_on_cpu(job);
  const auto fused = dyad::fuse<float, float16>([](auto x, auto y) { return dyad::pow(x, y); });
  const dyad::View x(reinterpret_cast<const float*>(job.x.data()), job.x.extents, job.x.strides);
  const dyad::View y(reinterpret_cast<const float16*>(job.y.data()), job.y.extents, job.y.strides);

  std::vector<View> results;
  {
    std::vector<std::jthread> callers;
    for (int i = 0; i < 9; ++i) {
      results.push_back(View::dense(job.z.type, job.z.extents));
      callers.emplace_back([&, i,
                            z = dyad::View(reinterpret_cast<float*>(results.back().data()), job.z.extents)] {
        dyad_exec(0, -i, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, 0);  // sets its error
        if (i % 3 == 0) dyad::pow(x, y, z);
        if (i % 3 == 1) fused(x, y, z);
        if (i % 3 == 2) dyad::Batch(sd::pairwise::Pow).add(x, y, z).run();
      });
    }
  }
  for (const View& result : results)
    CHECK_NOTHING_FOUND(find_difference(result, job.z.paired_with(job.z.extents)));
}

TEST_CASE("an exit handler can call") {
  Random random(1);
  static const View* const matrix = new View(View::random(random, DType::Int32, {64, 64}));
  static constexpr auto kAddTransposed = [] {
    run_on_cpu({OpId::Add, *matrix, matrix->with({64, 64}, {1, 64}), matrix->cloned()});
  };
  static_cast<void>(std::fflush(nullptr));
  const pid_t child = fork();
  if (child == 0) {
    kAddTransposed();
    static_cast<void>(std::atexit([] {
      kAddTransposed();
      _exit(0);
    }));
    std::exit(1);  // NOLINT(concurrency-mt-unsafe): the child has one thread
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

TEST_CASE("a forked child can call, while its parent's workers are busy", "[threads][forks]") {
  Random random(1);
  const Job job = threaded_job(random);
  const Job again{job.op, job.x, job.y, job.z.cloned()};
  run_on_cpu(job);
  const std::jthread caller([busy = Job{job.op, job.x, job.y, job.z.cloned()}](const std::stop_token& stop) {
    while (!stop.stop_requested()) run_on_cpu(busy);
  });
  std::this_thread::yield();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    run_on_cpu(again);
    _exit(find_difference(again.z, job.z).empty() ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

}  // namespace
}  // namespace dyad::test
