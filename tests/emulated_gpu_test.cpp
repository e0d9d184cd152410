// The GPU's interpreter, run on the host one thread after another. Its threads share nothing, so that gives
// the same results, and machines without a GPU can test it too.
#include <cuda_runtime.h>

// These stand in for what nvcc provides.
namespace {
dim3 threadIdx, blockIdx, blockDim;
}
#define __builtin_assume(condition)

#include "cuda/interpreter/assembler.h"
#include "cuda/interpreter/interpret.cuh"
#include "engine/host_memory.h"
#include "engine/run.h"
#include "formula/prepared_formula.h"
#include "support/catch.h"
#include "support/formulas.h"
#include "support/properties.h"

extern const bool tests_need_a_gpu = false;

namespace dyad::detail::gpu {
Chunk slot_memory[(48 << 10) / kChunkBytes];
}

namespace dyad::test {
namespace {

void emulate(const gpu::Script& script, const gpu::ScriptLaunchSize& size) {
  REQUIRE(size.shared_bytes <= sizeof gpu::slot_memory);
  blockDim.x = size.threads;
  for (blockIdx.x = 0; blockIdx.x < size.blocks; ++blockIdx.x) {
    for (threadIdx.x = 0; threadIdx.x < size.threads; ++threadIdx.x)
      (size.word_size == 4 ? gpu::run_tile<uint32_t> : gpu::run_tile<uint64_t>)(script,
                                                                                gpu::item_of_block(script));
  }
}

// This is a back end for engine/run.h.
struct EmulatedGpu {
  // Every other input of one element goes by value.
  template <class Task>
  static void place(const Task& task, BindingFor<Task>& binding) {
    static unsigned count = 0;
    for (int i = 0; i < task.z(); ++i) {
      if (binding.data[i] != nullptr && task.operand[i].length == 1 && ++count % 2 == 0)
        binding.value[i] = bits_at(std::exchange(binding.data[i], nullptr), task.operand[i].type);
    }
  }

  static HostMemory allocate(size_t bytes, std::string_view purpose) {
    return allocate_on_host(bytes, purpose);
  }

  template <class Task>
  static gpu::AssembledScript script_of(const Prepared<Task>& prepared) {
    return {prepared.task, std::span(prepared.plan.axes, prepared.task.count()), prepared.plan.length,
            prepared.plan.tiled};
  }

  template <class Task>
  static void launch(const Prepared<Task>& prepared, const BindingFor<Task>& binding) {
    const gpu::AssembledScript script = script_of(prepared);
    gpu::ScriptLaunch alone(script, emulate);
    alone.add(script, binding.data, binding.value);
    alone.launch();
  }
};

int run_emulated(const dyad_prepared* prepared, const void* const* data) {
  EmulatedGpu backend;
  const PreparedFormula& formula = *prepared->formula;
  const int64_t room = formula.outputs().front().length * 8;  // A multiple of 8 keeps each array aligned.
  std::vector<char> temporaries(formula.temporary_bytes() * room);
  for (const Pass& pass : formula.passes()) {
    std::vector<const void*> operands;
    for (const auto [kind, index] : pass.sources())
      operands.push_back(kind == Pass::Source::Kind::Caller ? data[index]
                                                            : temporaries.data() + index * room);
    run(backend, pass.prepared(), operands.data());
  }
  return DYAD_OK;
}

const Backend kEmulated{[](const std::vector<View>& views, const auto& use) {
                          Addresses data(views.size());
                          std::ranges::transform(views, data.begin(), &View::data);
                          use(data);
                        },
                        nullptr, nullptr, run_emulated, nullptr};

void run_job(const Job& job) {
  const std::array infos{job.x.shape_info(), job.y.shape_info(), job.z.shape_info()};
  const Request request = request_of(
      job.entry(),
      {job.x.data(), infos[kX].data(), job.y.data(), infos[kY].data(), job.z.data(), infos[kZ].data()},
      {job.extras.data(), static_cast<int>(job.extras.size())});
  Prepared<PairwiseTask> prepared;
  check_task(job.entry(), request, prepared.task);
  prepared.make_plan();
  EmulatedGpu backend;
  run(backend, prepared, request.data);
}

TEST_CASE("the emulated interpreter gives the CPU's bits for every op and layout") {
  const auto check = [](const Job& job) { check_same_bits(run_job, job); };
  for_each_dense_job(uniform_signatures(), 50, check);
  for_each_scattered_job(all_signatures(), 300, check);
}

TEST_CASE("random formulas give the CPU's bits in the emulated interpreter") {
  check_random_formulas(kEmulated, 500);
}

TEST_CASE("the emulated interpreter reaches operands past 32-bit offsets") {
  constexpr int64_t kFar = int64_t{1} << 31;
  const HostMemory memory = allocate_on_host(kFar + 100, "the test");
  auto* const bytes = static_cast<uint8_t*>(memory.get());
  for (const int64_t row : {int64_t{0}, kFar}) std::fill_n(bytes + row, 100, row == 0 ? 3 : 5);
  const ShapeInfo info = make_shape_info(DType::UInt8, Shape{2, 99}, Shape{kFar, 1}.data());
  const Request request = request_of({bytes, info.data(), bytes, info.data(), bytes, info.data()});
  Prepared<PairwiseTask> prepared;
  check_task(kOp<OpId::Pow>, request, prepared.task);
  prepared.make_plan();
  EmulatedGpu backend;
  run(backend, prepared, request.data);
  CHECK(std::count(bytes, bytes + 100, 27) == 99);
  CHECK(std::count(bytes + kFar, bytes + kFar + 100, 3125 % 256) == 99);
}

TEST_CASE("flat calls of any length share a launch") {
  std::vector<float> memory(400'000, 1);
  std::vector<gpu::AssembledScript> scripts;
  std::vector<Binding> bindings;
  int64_t used = 0;
  for (int64_t length = 2; used + length <= std::ssize(memory);
       used += length, length = 2 + length * 7 % 701 + (scripts.size() % 200 == 0 ? 5000 : 0)) {
    const ShapeInfo info = make_shape_info(DType::Float32, Shape{length});
    Prepared<PairwiseTask> prepared;
    check_task(kOp<OpId::Add>, request_of({nullptr, info.data(), nullptr, info.data(), nullptr, info.data()}),
               prepared.task);
    prepared.make_plan();
    REQUIRE(scripts.emplace_back(EmulatedGpu::script_of(prepared)).can_share_launch(scripts.front()));
    char* const data = reinterpret_cast<char*>(&memory[used]);
    bindings.push_back({{data, data, data}, {}});
  }
  size_t launches = 0;
  gpu::ScriptLaunch shared(scripts.front(), [&](const auto&... arguments) {
    ++launches;
    emulate(arguments...);
  });
  for (size_t i = 0; i < scripts.size(); ++i) shared.add(scripts[i], bindings[i].data, bindings[i].value);
  shared.launch();
  CHECK(std::ranges::count(memory, 2) == used);
  CHECK(launches == 2);
}

}  // namespace
}  // namespace dyad::test
