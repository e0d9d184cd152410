// Dyad alone on the CPU. Each group has a yardstick within it, so read the rows as ratios.
#include <benchmark/benchmark.h>
#include <dyad/dyad.h>
#include <loops/pairwise_transform.h>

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
  add("small/dyad_exec, 4 x 8 + row", through_c,
      Workload{"", OpId::Add, dense(DType::Float32, {4, 8}), dense(DType::Float32, {8}),
               dense(DType::Float32, {4, 8})},
      0);
}

void add_thread_scaling() {
  for (const OpId op : {OpId::Add, OpId::Pow}) {
    for (int log2 = 8; log2 <= 26; ++log2) {
      const Workload work = on_floats(op, int64_t{1} << log2);
      const std::string name = "threads/" + work.name + " 2^" + std::to_string(log2);
      add(name + "/one", through_c, work, 1);
      add(name + "/all", through_c, work, 0);
    }
    const Workload work = on_floats(op, 1 << 22);
    add("callers/" + work.name, through_c, work, 0)->Threads(1)->Threads(16)->MinTime(2);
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
  add_thread_scaling();
  add_workloads();
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
