#include "cpu/fused/runner.h"

#include "cpu/backend.h"
#include "cpu/blocks.h"
#include "cpu/op_runner.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {
namespace {

struct alignas(kCacheLine) CacheLine {
  CacheLine() {}  // NOLINT(modernize-use-equals-default): leaves it unset
  char bytes[kCacheLine];
};

// A usual program's buffers fit on the stack, which spares a short call an allocation.
constexpr size_t kScratchOnStack = kFewFusedBuffers * (kFusedBlockBytes + kCacheLine);

uint32_t constant_inputs(const Prepared<FusedTask>& prepared) {
  uint32_t inputs = 0;
  for (int i = 0; i < prepared.task.inputs && prepared.task.length() > 0; ++i)
    inputs |= has_constant_rows(prepared.plan.axes[i]) ? 1U << i : 0;
  return inputs;
}

// Whether every operand runs straight through memory from its first element, or is an input of one element.
bool is_flat(const Prepared<FusedTask>& prepared) {
  const auto& [task, plan] = prepared;
  for (int i = 0; i < task.count(); ++i) {
    const OperandAxes& axes = plan.axes[i];
    const int64_t stride = axes.axis[0].stride;
    if (axes.rank != 1 || axes.offset != 0 || (stride != 0 && stride != size_of(task.operand[i].type)))
      return false;
  }
  return true;
}

// Calls compute() once every output has a destination for the next `count` elements, and then stores them.
template <class Compute>
void put_all(std::span<Sink> sinks, Elements* outputs, int64_t count, const Compute& compute) {
  if (sinks.empty()) return compute();
  sinks.front().put(count, [&](void* destination, bool streams) {
    *outputs = {static_cast<char*>(destination), false, streams, 0};
    put_all(sinks.subspan(1), outputs + 1, count, compute);
  });
}

}  // namespace

FusedRunner::FusedRunner(const Prepared<FusedTask>& prepared)
    : prepared_(prepared), program_(prepared.task, constant_inputs(prepared)) {
  const TaskView task = prepared.task;
  double bytes = 0;
  for (const ShapeRef& operand : task.operands) {
    stages_.push_back(make_stage(operand.type, operand.type, std::ssize(stages_) < task.input_count));
    bytes += bytes_of(operand);
  }
  set_total_bytes(bytes);
  // Each step counts as its op alone would, less the trips to memory that it is spared.
  for (const Step& step : task.steps)
    nanoseconds += op_of(step.kernel).kernel.cost * size_of(step.compute) * kNanosecondsPerAddedByte;
  const int64_t length = prepared.task.length();
  nanoseconds += bytes / static_cast<double>(std::max<int64_t>(length, 1)) * kNanosecondsPerByte;
  // An op that iterates needs the stack for itself, and is too slow to gain from running as one row.
  const bool iterates =
      std::ranges::any_of(task.steps, [](const Step& step) { return op_of(step.kernel).kernel.iterates(); });
  is_short_and_flat_ = !iterates && length > 0 && length <= kLongestFusedShortcut &&
                       program_.scratch_bytes() <= kScratchOnStack && is_flat(prepared) &&
                       static_cast<double>(length) * nanoseconds < 2 * kLeastSliceNanoseconds;
}

[[gnu::noinline]] void FusedRunner::run_as_one_row(char* const* data) const {
  const auto& [task, plan] = prepared_;
  Elements operands[FusedTask::kMaxOperands];
  for (int i = 0; i < task.count(); ++i)
    operands[i] = {data[i], i < task.z() && plan.axes[i].axis[0].stride == 0, false, 0};
  CacheLine scratch[kScratchOnStack / kCacheLine];
  program_.run(operands, static_cast<size_t>(task.length()), scratch->bytes);
}

void FusedRunner::launch(const BindingFor<FusedTask>& binding, Threads threads) const {
  if (is_short_and_flat_) return run_as_one_row(binding.data);
  run_plan(*this, PlanView(prepared_.plan, binding), threads);
}

void FusedRunner::run(const void* const* data, Threads threads) const {
  const DefaultFloatEnvironment environment;
  const Backend backend{.threads = threads, .fused = this};
  detail::run(backend, prepared_, data);
}

void FusedRunner::run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                           bool stream_z) const {
  const FusedTask& task = prepared_.task;
  const int64_t block = kBlockBytes / std::ranges::max(stages_, {}, &Stage::size).size;
  std::vector<CacheLine> scratch(program_.scratch_bytes() / kCacheLine);
  std::vector<Source> sources;
  std::vector<Sink> sinks;
  sources.reserve(task.inputs);
  sinks.reserve(task.outputs);
  for (int i = 0; i < task.inputs; ++i) {
    const bool is_far =
        task.operand[i].length * task.count() >= task.length();  // A much smaller one stays in cache.
    sources.emplace_back(axes[i], data[i], stages_[i], prefetches && is_far, first, count, block);
  }
  for (int i = task.z(); i < task.count(); ++i)
    sinks.emplace_back(axes[i], data[i], stages_[i], stream_z, first, block);

  Elements operands[FusedTask::kMaxOperands];
  while (count > 0) {
    int64_t part = count;
    for (const Source& source : sources) part = std::min(part, source.available());
    for (const Sink& sink : sinks) part = std::min(part, sink.room());
    // Only one output is brought to the start of a cache line, since the others may never agree with it.
    part = sinks.front().accept(part);
    for (int i = 0; i < task.inputs; ++i)
      operands[i] = {static_cast<char*>(const_cast<void*>(sources[i].take(part))), sources[i].is_constant(),
                     false, sources[i].lines_ahead()};
    put_all(sinks, operands + task.z(), part,
            [&] { program_.run(operands, static_cast<size_t>(part), scratch.front().bytes); });
    count -= part;
  }
}

}  // namespace dyad::detail::cpu
