#include "cpu/fused_runner.h"

#include "cpu/blocks.h"
#include "fusion/slots.h"

namespace dyad::detail::cpu {

struct alignas(kCacheLine) FusedRunner::Buffer {
  Buffer() {}                            // NOLINT(modernize-use-equals-default): leaves it unset
  char bytes[kBlockBytes + kCacheLine];  // The spare line spreads buffers over the cache's sets.
};

namespace {

// The first buffers are for a step's conversions, by operand.
void run_step(const StepKernel& step, Elements x, Elements y, FusedRunner::Buffer* buffers, void* z,
              size_t count, bool stream) {
  const auto convert = [&](int operand, Elements& input) {
    if (step.stage[operand].convert == nullptr) return;
    step.stage[operand].convert(input.data, input.data, buffers[operand].bytes, input.is_constant ? 1 : count,
                                {.y_ahead = input.lines_ahead}, kNoParams);
    input = {buffers[operand].bytes, input.is_constant, 0};
  };
  convert(kX, x);
  convert(kY, y);
  const RowKernel convert_z = step.stage[kZ].convert;
  void* const result = convert_z == nullptr ? z : buffers[kZ].bytes;
  step.run(x.data, y.data, result, count,
           {x.is_constant, y.is_constant, stream && result == z, x.lines_ahead, y.lines_ahead}, step.params);
  if (convert_z != nullptr) convert_z(result, result, z, count, {.stream_z = stream}, kNoParams);
}

Bytecode bytecode_for(TaskView task, char* const* data) {
  InputValues known;
  for (int i = 0; i < task.input_count(); ++i) {
    if (task.inputs[i].length == 1 && data[i] != nullptr) known[i] = bits_at(data[i], task.inputs[i].type);
  }
  return write_bytecode(task, known);
}

Interpreter interpreter_for(TaskView task, const Bytecode& bytecode) {
  const DType type = task.steps.back().compute;
  const auto stays_in_type = [&](const Step& step) {
    return step.compute == type &&
           (step.types.z == type || is_short_float(step.types.z) || &step == &task.steps.back());
  };
  const bool has_generic_step =
      std::ranges::count(bytecode.instructions, Opcode::Generic, &Instruction::code) > 0;
  return !has_generic_step && std::ranges::all_of(task.steps, stays_in_type) ? target().find_interpreter(type)
                                                                             : nullptr;
}

}  // namespace

FusedRunner::FusedRunner(TaskView task, char* const* data)
    : task_(task), bytecode_(bytecode_for(task, data)), interpreter_(interpreter_for(task, bytecode_)) {
  double bytes = 0;
  const auto add_stage = [&](const ShapeRef& array, bool is_input) {
    stages_.push_back(
        make_stage(array.type, uses_interpreter() ? task.steps.back().compute : array.type, is_input));
    bytes += bytes_of(array);
  };
  stages_.reserve(task.inputs.size() + 1);
  for (const ShapeRef& input : task.inputs) add_stage(input, true);
  add_stage(task.z, false);
  set_total_bytes(bytes);

  Slots slots;
  kernels_.reserve(task.steps.size());
  for (int i = 0; i < task.step_count(); ++i) {
    buffer_of_step_[i] = kOperandCount + slots.claim(i, task.steps[i].last_use);
    nanoseconds += kernels_.emplace_back(task.steps[i]).nanoseconds;
  }
  buffer_count_ = uses_interpreter() ? 0 : kOperandCount + slots.count();
}

void FusedRunner::run_rows(const OperandAxes* axes, char* const* data, int64_t first, int64_t count,
                           bool stream_z) const {
  const size_t inputs = task_.inputs.size();
  const int64_t block = kBlockBytes / task_.widest_size();
  std::vector<Buffer> buffers(buffer_count_);
  const auto scratch = uses_interpreter() ? std::make_unique_for_overwrite<InterpreterScratch>() : nullptr;
  std::vector<Source> sources;
  sources.reserve(inputs);
  for (size_t i = 0; i < inputs; ++i) {
    const bool is_far = bytes_of(task_.inputs[i]) * static_cast<double>(inputs + 1) > caches.second_level;
    sources.emplace_back(axes[i], data[i], stages_[i], prefetches && is_far, first, count, block);
  }
  Sink z(axes[inputs], data[inputs], stages_[inputs], stream_z, first, block);

  Elements values[kMaxInputs + kMaxSteps];
  while (count > 0) {
    int64_t part = uses_interpreter() ? count : std::min(count, block);
    for (const Source& source : sources) part = std::min(part, source.available());
    part = z.accept(part);
    for (size_t i = 0; i < inputs; ++i)
      values[i] = {sources[i].take(part), sources[i].is_constant(), sources[i].lines_ahead()};
    z.put(part, [&](void* zs, bool stream) {
      if (!uses_interpreter())
        return run_steps(values, buffers.data(), zs, static_cast<size_t>(part), stream);
      interpreter_(bytecode_.instructions.data(), bytecode_.operations.data(), values, task_.input_count(),
                   zs, static_cast<size_t>(part), stream, *scratch);
    });
    count -= part;
  }
}

void FusedRunner::run_steps(Elements* values, Buffer* buffers, void* z, size_t count, bool stream) const {
  for (size_t i = 0;; ++i) {
    const Elements x = values[task_.steps[i].input[kX]];
    const Elements y = values[task_.steps[i].input[kY]];
    if (i + 1 == kernels_.size()) return run_step(kernels_[i], x, y, buffers, z, count, stream);
    const bool is_constant = x.is_constant && y.is_constant;
    char* const result = buffers[buffer_of_step_[i]].bytes;
    run_step(kernels_[i], x, y, buffers, result, is_constant ? 1 : count, false);
    values[task_.inputs.size() + i] = {result, is_constant, 0};
  }
}

}  // namespace dyad::detail::cpu
