// Dyad alone on the CPU. Each group has a yardstick within it, so read the rows as ratios.
#include <benchmark/benchmark.h>
#include <dyad/dyad.h>
#include <loops/pairwise_transform.h>

#include <algorithm>
#include <thread>

#include "cpu/pool/pool.h"
#include "workloads.h"

namespace {

using namespace dyad::bench;
using benchmark::State;
using dyad::DType;
using dyad::OpId;
using Floats = functions::pairwise_transforms::PairWiseTransform<float, float, float>;

struct HostArray {
  explicit HostArray(const View& view)
      : storage(view.make_storage()),
        data(storage.data() + view.offset * size_of(view.type)),
        info(view.shape_info()) {}

  [[nodiscard]] const sd::LongType* legacy_info() const {
    return reinterpret_cast<const sd::LongType*>(info.data());
  }

  std::vector<char> storage;
  char* data;
  ShapeInfo info;
};

template <class Call>
void measure(State& state, const Workload& work, Call call) {
  const HostArray x(work.x);
  const HostArray y(work.y);
  const HostArray z(work.z);
  for ([[maybe_unused]] auto _ : state) {
    call(x, y, z);
    benchmark::ClobberMemory();
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(work.bytes()));
}

void through_c(State& state, const Workload& work, int threads) {
  dyad_set_threads(threads);
  const int family = work.family();
  const int op_num = work.op_num();
  measure(state, work, [&](const HostArray& x, const HostArray& y, const HostArray& z) {
    if (dyad_exec(family, op_num, x.data, x.info.data(), y.data, y.info.data(), z.data, z.info.data(),
                  nullptr, 0) != DYAD_OK) {
      state.SkipWithError(dyad_last_error());
    }
  });
}

// The caller's own threads each take one range.
void through_ranges(State& state, const Workload& work) {
  dyad_set_threads(0);
  static auto& callers = *new cpu::Pool;
  const int threads = dyad_threads();
  const auto parts = static_cast<uint64_t>(threads);
  const auto length = static_cast<uint64_t>(work.z.extents[0] * work.z.extents[1]);
  measure(state, work, [&](const HostArray& x, const HostArray& y, const HostArray& z) {
    callers.run(threads, threads, [&](uint64_t part) {
      Floats::exec(work.op_num(), x.data, x.legacy_info(), y.data, y.legacy_info(), z.data, z.legacy_info(),
                   nullptr, length * part / parts, length * (part + 1) / parts);
    });
  });
}

Workload on_floats(OpId op, int64_t length) {
  const View row = dense(DType::Float32, {length});
  return {name_of(op), op, row, row, row};
}

[[gnu::noinline]] void bare_add(const float* x, const float* y, float* z, int64_t count) {
  for (int64_t i = 0; i < count; ++i) z[i] = x[i] + y[i];
}

template <class Function, class... Arguments>
auto* add(const std::string& name, Function function, Arguments... arguments) {
  return benchmark::RegisterBenchmark(name.c_str(), function, arguments...)->UseRealTime();
}

void add_small_calls() {
  static int64_t count = 32;
  benchmark::DoNotOptimize(count);
  add("small/bare loop", [](State& state) {
    measure(state, on_floats(OpId::Add, count),
            [](const HostArray& x, const HostArray& y, const HostArray& z) {
              bare_add(reinterpret_cast<float*>(x.data), reinterpret_cast<float*>(y.data),
                       reinterpret_cast<float*>(z.data), count);
            });
  });
  add("small/dyad_exec", through_c, on_floats(OpId::Add, count), 0);
  add("small/strided exec", [](State& state) {
    measure(state, on_floats(OpId::Add, count),
            [](const HostArray& x, const HostArray& y, const HostArray& z) {
              Floats::exec(sd::pairwise::Add, x.data, 1, y.data, 1, z.data, 1, nullptr, count, 0,
                           static_cast<uint64_t>(count));
            });
  });
  add("small/dyad_reduce", [](State& state) {
    const View row = dense(DType::Float32, {count});
    measure(
        state, Workload{"sum", OpId::Add, row, row, dense(DType::Float32, {})},
        [&](const HostArray& x, const HostArray& /*y*/, const HostArray& z) {
          if (dyad_reduce(DYAD_SUM, x.data, x.info.data(), nullptr, 0, 0, z.data, z.info.data()) != DYAD_OK)
            state.SkipWithError(dyad_last_error());
        });
  });
  const View matrix = dense(DType::Float32, {4, 8});
  const auto beside_matrix = [&](const std::string& name, const View& y) {
    add("small/dyad_exec, " + name, through_c, Workload{name, OpId::Add, matrix, y, matrix}, 0);
  };
  beside_matrix("a number", dense(DType::Float32, {}));
  beside_matrix("a row", dense(DType::Float32, {8}));
  beside_matrix("a column", dense(DType::Float32, {4, 1}));
  beside_matrix("transposed", dense(DType::Float32, {4, 8}, {1, 0}));
}

// These fit in L2, where the cost of each row shows most.
void add_short_rows() {
  constexpr int64_t kElements = 49 << 10;
  add("rows/dense", through_c, on_floats(OpId::Multiply, kElements), 1);
  for (const int64_t length : {3, 8, 16, 49, 100, 1000}) {
    const View matrix = dense(DType::Float32, {kElements / length, length});
    const View column = dense(DType::Float32, {kElements / length, 1});
    add("rows/" + std::to_string(length) + " against a column", through_c,
        Workload{"", OpId::Multiply, matrix, column, matrix}, 1);
  }
}

// The arrays lie this many bytes apart, modulo a large power of two. Some CPUs confuse such addresses.
void at_distance(State& state, int64_t length, int64_t distance) {
  constexpr int64_t kPowerOfTwo = 1 << 21;
  std::vector<float> storage(4 * kPowerOfTwo / sizeof(float), 1);
  char* const x =
      reinterpret_cast<char*>(storage.data()) + -reinterpret_cast<uintptr_t>(storage.data()) % 4096;
  const int64_t step = kPowerOfTwo + distance;
  for ([[maybe_unused]] auto _ : state)
    Floats::exec(sd::pairwise::Add, x, 1, x + step, 1, x + 2 * step, 1, nullptr, length, 0, length);
}

void add_distances() {
  for (const int64_t length : {1 << 15, 1 << 17}) {
    for (const int64_t distance : {0, 64, 128, 192, 1344})
      add("apart/" + std::to_string(length) + " floats/" + std::to_string(distance), at_distance, length,
          distance);
  }
}

// Each call follows a pause, in which the workers fall asleep. The two thread limits take turns.
void after_pauses(State& state, const Workload& work) {
  std::vector<double> seconds[2];
  measure(state, work, [&](const HostArray& x, const HostArray& y, const HostArray& z) {
    for (const int one : {0, 1}) {
      dyad_set_threads(one);
      static_cast<void>(dyad_threads());  // This reads the quota, which only a first call would pay for.
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      const auto start = std::chrono::steady_clock::now();
      dyad_exec(work.family(), work.op_num(), x.data, x.info.data(), y.data, y.info.data(), z.data,
                z.info.data(), nullptr, 0);
      seconds[one].push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  });
  const auto median = [](std::vector<double>& times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
  };
  state.counters["one thread, us"] = median(seconds[1]) * 1e6;
  state.counters["all / one"] = median(seconds[0]) / median(seconds[1]);
}

void add_thread_scaling() {
  for (const OpId op : {OpId::Add, OpId::Pow}) {
    for (int log2 = 8; log2 <= 26; ++log2) {
      const Workload work = on_floats(op, int64_t{1} << log2);
      const std::string name = work.name + " 2^" + std::to_string(log2);
      add("threads/" + name + "/one", through_c, work, 1);
      add("threads/" + name + "/all", through_c, work, 0);
      if (log2 >= 14 && log2 <= 21) add("lone/" + name, after_pauses, work)->Iterations(25);
      if (log2 == 16 || log2 == 22)
        add("callers/" + name, through_c, work, 0)->Threads(1)->Threads(16)->MinTime(1);
    }
  }
  for (const int64_t millions : {10, 30, 100}) {
    add("size/" + std::to_string(millions) + " million", through_c,
        on_floats(OpId::Add, millions * 1'000'000), 0);
  }
}

void add_workloads() {
  for (const Workload& work : workloads(192)) add("cache/" + work.name, through_c, work, 1);
  for (const Workload& work : workloads(4096)) {
    add("memory/" + work.name, through_c, work, 0);
    for (const char* name : {"add f32", "add f32, all F", "add float32, y transposed"}) {
      if (work.name != name) continue;
      add("ranges/" + work.name + "/dyad_exec", through_c, work, 0);
      add("ranges/" + work.name + "/legacy", through_ranges, work);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::AddCustomContext("dyad_cpu_target", dyad_cpu_target());
  add_small_calls();
  add_short_rows();
  add_distances();
  add_thread_scaling();
  add_workloads();
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
