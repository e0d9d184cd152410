#include "cpu/fused/runner.h"

#include "cpu/backend.h"
#include "cpu/blocks.h"
#include "cpu/op_runner.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {
namespace {

// A union leaves the elements unset.
union Operands {
  Operands() {}  // NOLINT(modernize-use-equals-default)
  Elements at[FusedTask::kMaxOperands];
};

// A usual program's buffers fit on the stack, which spares a short call an allocation.
constexpr size_t kScratchOnStack = kFewFusedBuffers * (kFusedBlockBytes + kCacheLine);

PlaceUse use_of(const Prepared<FusedTask>& prepared, int operand) {
  const auto& [task, plan] = prepared;
  if (operand >= task.z() || task.length() == 0) return PlaceUse::Far;
  if (task.operand[operand].length == 1) return PlaceUse::Single;
  // A tile's rows may run either way.
  const OperandAxes& axes = plan.axes[operand];
  if (axes.axis[0].stride == 0 &&
      (axes.rank == 1 || (!plan.tiled && axes.axis[0].extent >= kShortestLoopRow)))
    return PlaceUse::PerRow;
  // An input that is much smaller than z stays in cache.
  return task.operand[operand].length < task.length() / task.count() ? PlaceUse::Near : PlaceUse::Far;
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
    *outputs = {.data = static_cast<char*>(destination), .streams = streams};
    put_all(sinks.subspan(1), outputs + 1, count, compute);
  });
}

}  // namespace

FusedRunner::FusedRunner(const Prepared<FusedTask>& prepared) : prepared_(prepared) {
  const FusedTask& task = prepared.task;
  if (task.domain) {
    if (task.length() > 0)
      nanoseconds = reducing_.emplace(task).nanoseconds() / static_cast<double>(task.length());
    return;
  }
  for (int i = 0; i < task.count(); ++i) uses_.push_back(use_of(prepared, i));
  program_ = Program::shared(task, uses_);
  const std::span steps(task.step, task.step_count);
  double bytes = 0;
  for (const ShapeRef& operand : std::span(task.operand, task.count())) {
    stages_.push_back(make_stage(operand.type, operand.type, std::ssize(stages_) < task.inputs));
    bytes += bytes_of(operand);
  }
  set_total_bytes(bytes);
  // Each step counts as its op alone would, less the trips to memory that it is spared.
  for (const Step& step : steps) {
    const int cost = op_of(step.kernel).kernel.cost;
    nanoseconds += (program_->is_one_loop() ? 0.25 * std::min(cost, kMostCostInLoop) : cost) *
                   size_of(step.compute) * kNanosecondsPerAddedByte;
  }
  const int64_t length = prepared.task.length();
  nanoseconds += bytes / static_cast<double>(std::max<int64_t>(length, 1)) * kNanosecondsPerByte;
  // An op that iterates needs the stack for itself, and is too slow to gain from running as one row.
  const bool iterates =
      std::ranges::any_of(steps, [](const Step& step) { return op_of(step.kernel).kernel.iterates(); });
  is_short_and_flat_ = !iterates && length > 0 && length <= kLongestFusedShortcut &&
                       program_->scratch_bytes() <= kScratchOnStack && is_flat(prepared) &&
                       static_cast<double>(length) * nanoseconds < 2 * kLeastSliceNanoseconds;
}

[[gnu::noinline]] void FusedRunner::run_as_one_row(char* const* data) const {
  Operands operands;
  for (int i = 0; i < prepared_.task.count(); ++i)
    operands.at[i] = {.data = data[i], .is_constant = is_constant(i)};
  CacheLine scratch[kScratchOnStack / kCacheLine];
  program_->run(operands.at, prepared_.task.length(), 1, scratch->bytes);
}

void FusedRunner::launch(const BindingFor<FusedTask>& binding, Threads threads) const {
  if (is_short_and_flat_) return run_as_one_row(binding.data);
  if (reducing_) return reducing_->run(binding.data, threads);
  run_plan(*this, PlanView(prepared_.plan, binding), threads);
}

void FusedRunner::run(const void* const* data, Threads threads) const {
  const DefaultFloatEnvironment environment;
  const Backend backend{.threads = threads, .fused = this};
  detail::run(backend, prepared_, data);
}

void FusedRunner::run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                           bool stream_z) const {
  std::vector<CacheLine> scratch(program_->scratch_bytes() / kCacheLine + 1);
  (this->*(can_run_in_place(axes) ? &FusedRunner::run_in_place : &FusedRunner::run_through_blocks))(
      axes, data, first, count, stream_z, scratch.front().bytes);
}

bool FusedRunner::can_run_in_place(const OperandAxes* axes) const {
  for (int i = 0; i < prepared_.task.count(); ++i) {
    const Axis row = axes[i].axis[0];
    if (row.stride != (is_constant(i) ? 0 : stages_[i].size) ||
        (axes[i].rank > 1 && row.extent < kShortestLoopRow))
      return false;
  }
  return program_->is_one_loop();
}

// Each call of the loop takes as many rows of one length as are evenly spaced in every operand.
void FusedRunner::run_in_place(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                               bool streams_z, char* scratch) const {
  const FusedTask& task = prepared_.task;
  std::vector<Cursor> cursors;
  cursors.reserve(task.count());
  Operands operands;
  for (int i = 0; i < task.count(); ++i) {
    cursors.emplace_back(axes[i], data[i], first);
    // An output that is an input has been fetched anyway, and streaming it would only evict lines that are in
    // use.
    operands.at[i] = {
        .data = nullptr,
        .is_constant = is_constant(i),
        .streams = streams_z && i >= task.z() && std::count(data, data + task.z(), data[i]) == 0,
        .lines_ahead = i < task.z() && is_prefetched(i) ? prefetch_distance(axes[i]) : int16_t{0}};
  }
  while (count > 0) {
    int64_t columns = count;
    for (const Cursor& cursor : cursors) columns = std::min(columns, cursor.left_in_row());
    int64_t rows = count / columns;
    for (int i = 0; i < task.count(); ++i) {
      const Cursor::Lines lines = cursors[i].lines_of(columns);
      rows = std::min(rows, lines.count);
      operands.at[i].data = cursors[i].address();
      operands.at[i].pitch = lines.pitch;
    }
    program_->run(operands.at, columns, rows, scratch);
    for (Cursor& cursor : cursors) cursor.advance_lines(columns, rows);
    count -= columns * rows;
  }
}

void FusedRunner::run_through_blocks(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                                     bool streams_z, char* scratch) const {
  const FusedTask& task = prepared_.task;
  const int64_t block = kBlockBytes / std::ranges::max(stages_, {}, &Stage::size).size;
  std::vector<Source> sources;
  std::vector<Sink> sinks;
  sources.reserve(task.inputs);
  sinks.reserve(task.outputs);
  for (int i = 0; i < task.inputs; ++i)
    sources.emplace_back(axes[i], data[i], stages_[i], is_prefetched(i), first, count, block, is_constant(i));
  for (int i = task.z(); i < task.count(); ++i)
    sinks.emplace_back(axes[i], data[i], stages_[i], streams_z, first, block);

  Operands operands;
  while (count > 0) {
    int64_t part = count;
    for (const Source& source : sources) part = std::min(part, source.available());
    for (const Sink& sink : sinks) part = std::min(part, sink.room());
    // Only one output is brought to the start of a cache line, since the others may never agree with it.
    part = sinks.front().accept(part);
    for (int i = 0; i < task.inputs; ++i) {
      operands.at[i] = {.data = static_cast<char*>(const_cast<void*>(sources[i].take(part))),
                        .is_constant = is_constant(i),
                        .lines_ahead = sources[i].lines_ahead()};
    }
    put_all(sinks, operands.at + task.z(), part, [&] { program_->run(operands.at, part, 1, scratch); });
    count -= part;
  }
}

}  // namespace dyad::detail::cpu
