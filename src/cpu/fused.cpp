// Runs a program block by block: in the interpreter if it can, and otherwise as an ordinary kernel for each
// step, with the values between them in L1.
#include <fmt/format.h>

#include <list>

#include "core/float_environment.h"
#include "core/listing.h"
#include "core/slots.h"
#include "cpu/blocks.h"
#include "cpu/execute.h"
#include "cpu/pipeline.h"

namespace dyad::detail::cpu {
namespace {

struct alignas(kCacheLine) Buffer {
  Buffer() {}                            // NOLINT(modernize-use-equals-default): leaves it unset
  char bytes[kBlockBytes + kCacheLine];  // the spare line spreads buffers over the cache's sets
};

// The first buffers are for a step's conversions, by operand.
void run_step(const Pipeline& step, Elements x, Elements y, Buffer* buffers, void* z, size_t count,
              bool stream) {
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
  step.kernel(x.data, y.data, result, count,
              {x.is_constant, y.is_constant, stream && result == z, x.lines_ahead, y.lines_ahead},
              step.params);
  if (convert_z != nullptr) convert_z(result, result, z, count, {.stream_z = stream}, kNoParams);
}

Listing listing_for(const Program& program) {
  InputValues known;
  for (int i = 0; i < program.input_count(); ++i) {
    const ArrayRef& input = program.inputs[i].array;
    if (input.length == 1) known[i] = bits_at(input.data, input.type);
  }
  return write_instructions(program, known);
}

Interpreter interpreter_for(const Program& program, const Listing& listing) {
  const DType type = program.steps.back().compute;
  const auto stays_in_type = [&](const Program::Step& step) {
    return step.compute == type &&
           (step.types.z == type || is_short_float(step.types.z) || &step == &program.steps.back());
  };
  const bool has_rare_step = std::ranges::count(listing.instructions, Code::Rare, &Instruction::code) > 0;
  return !has_rare_step && std::ranges::all_of(program.steps, stays_in_type) ? target().find_interpreter(type)
                                                                             : nullptr;
}

class FusedWork final : public Work {
 public:
  explicit FusedWork(const Program& program)
      : program_(program), listing_(listing_for(program)), interpreter_(interpreter_for(program, listing_)) {
    double bytes = 0;
    const auto add_stage = [&](const ArrayRef& array, bool is_input) {
      stages_.push_back(make_stage(
          array.type, interpreter_ != nullptr ? program.steps.back().compute : array.type, is_input));
      bytes += bytes_of(array);
    };
    for (const Program::Input& input : program.inputs) add_stage(input.array, true);
    add_stage(program.z, false);
    set_total_bytes(bytes);

    Slots slots;
    steps_.reserve(program.steps.size());
    for (const Program::Step& step : program.steps) {
      slot_[steps_.size()] = kOperandCount + slots.claim(static_cast<int>(steps_.size()), step.last_use);
      const Pipeline& pipeline = steps_.emplace_back(step.kernel, step.types, step.compute, step.params);
      nanoseconds += pipeline.nanoseconds;
    }
    buffer_count_ = interpreter_ != nullptr ? 0 : kOperandCount + slots.count();
  }

  [[nodiscard]] std::span<const Stage> stages() const override { return stages_; }

  void run_rows(const Walk* walks, int64_t first, int64_t count, bool stream_z) const override {
    const size_t inputs = program_.inputs.size();
    const int64_t block = kBlockBytes / program_.widest_size();
    std::vector<Buffer> buffers(buffer_count_);
    std::vector<Source> sources;
    sources.reserve(inputs);
    for (size_t i = 0; i < inputs; ++i) {
      const bool is_far =
          bytes_of(program_.inputs[i].array) * static_cast<double>(inputs + 1) > kWorthPrefetching;
      sources.emplace_back(walks[i], stages_[i], prefetches && is_far, first, count, block);
    }
    Sink z(walks[inputs], stages_[inputs], stream_z, first, block);

    Elements values[kMaxInputs + kMaxSteps];
    while (count > 0) {
      int64_t part = interpreter_ != nullptr ? count : std::min(count, block);
      for (const Source& source : sources) part = std::min(part, source.available());
      part = z.accept(part);
      for (size_t i = 0; i < inputs; ++i)
        values[i] = {sources[i].take(part), sources[i].is_constant(), sources[i].lines_ahead()};
      z.put(part, [&](void* zs, bool stream) {
        run_block(values, buffers.data(), zs, static_cast<size_t>(part), stream);
      });
      count -= part;
    }
  }

 private:
  void run_block(Elements* values, Buffer* buffers, void* z, size_t count, bool stream) const {
    if (interpreter_ != nullptr)
      return interpreter_(listing_.instructions.data(), listing_.operations.data(), values,
                          program_.input_count(), z, count, stream);
    for (size_t i = 0;; ++i) {
      const Elements x = values[program_.steps[i].operand[kX]];
      const Elements y = values[program_.steps[i].operand[kY]];
      if (i + 1 == steps_.size()) return run_step(steps_[i], x, y, buffers, z, count, stream);
      const bool is_constant = x.is_constant && y.is_constant;
      char* const result = buffers[slot_[i]].bytes;
      run_step(steps_[i], x, y, buffers, result, is_constant ? 1 : count, false);
      values[program_.inputs.size() + i] = {result, is_constant, 0};
    }
  }

  const Program& program_;
  Listing listing_;
  Interpreter interpreter_;
  std::vector<Stage> stages_;
  std::vector<Pipeline> steps_;
  int slot_[kMaxSteps];
  int buffer_count_;
};

}  // namespace

void execute(const FusedRequest& request) {
  const DefaultFloatEnvironment environment;
  Program program(request);
  if (program.z.length == 0) return;

  std::list<std::pair<InputCopy, HostMemory>> copies;
  for (Program::Input& input : program.inputs) {
    if (!must_copy(input.array, program.z)) continue;
    auto& [copy, storage] = copies.emplace_back(input.array, nullptr);
    storage = make_copy(copy, fmt::format("input {}", input.given_as), Threads::Pool);
    input.array = copy.array(storage.get());
  }
  FusedPlan plan;
  program.plan(plan);
  run_route(FusedWork(program), Route(plan), Threads::Pool);
}

}  // namespace dyad::detail::cpu
