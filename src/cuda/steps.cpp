#include "cuda/steps.h"

#include "engine/shape_info_builder.h"
#include "fusion/bytecode.h"

namespace dyad::detail::gpu {
namespace {

struct Array {
  ShapeRef shape;
  char* data;  // It is null for an input that comes by value.
  uint64_t value;
  std::shared_ptr<StreamBuffer> storage;

  // Gives the same bits as another type of this size.
  [[nodiscard]] Array as(DType type) const {
    Array same = *this;
    same.shape.type = type;
    return same;
  }
};

class StepRunner {
 public:
  StepRunner(const Backend& backend, const ShapeRef& z)
      : backend_(backend), z_(z), strides_(dense_strides(extents_of(z))) {}

  [[nodiscard]] Array compute(const Instruction& instruction, const Array& x, const Array& y,
                              const Array& condition) const {
    if (instruction.action == Action::Convert) return copy_of(x, instruction.result);
    if (instruction.action == Action::Apply)
      return apply(instruction.op, x, y, instruction.result, instruction.params);
    // No kernel has three operands, so this is y ^ ((x ^ y) & mask).
    const DType bits = integer_type(log2_size_of(instruction.type), false);
    const Array flag = copy_of(condition, bits);
    const Array mask = apply(OpId::Negative, flag, flag, bits);
    const Array change = apply(OpId::IntAnd, apply(OpId::IntXor, x.as(bits), y.as(bits), bits), mask, bits);
    return apply(OpId::IntXor, y.as(bits), change, bits).as(instruction.type);
  }

  [[nodiscard]] Array copy_of(const Array& from, DType type) const { return copy(from, temporary(type)); }

  [[nodiscard]] Array copy(const Array& from, const Array& to) const {
    const Types types{from.shape.type, from.shape.type, to.shape.type};
    return launch({{}, OpId::CopyPws, {kY, kY}, types, compute_type(Rule::Copy, types, false)}, from, from,
                  to);
  }

 private:
  [[nodiscard]] Array temporary(DType type) const {
    const int64_t bytes = z_.length * size_of(type);
    const auto storage = std::make_shared<StreamBuffer>(backend_.allocate(bytes, ""));
    return {{z_.extents, strides_.data(), z_.length, 0, bytes, z_.rank, type},
            static_cast<char*>(storage->get()),
            0,
            storage};
  }

  [[nodiscard]] Array apply(OpId op, const Array& x, const Array& y, DType result,
                            const Params& params = {}) const {
    return launch({params, op, {kX, kY}, {x.shape.type, y.shape.type, result}, x.shape.type}, x, y,
                  temporary(result));
  }

  [[nodiscard]] Array launch(const Step& step, const Array& x, const Array& y, const Array& z) const {
    Prepared<PairwiseTask> prepared;
    PairwiseTask& task = prepared.task;
    task.op = op_of(step.kernel);
    task.inputs = 2;
    task.outputs = task.step_count = 1;
    task.inputs_read = task.op.reads_only_y() ? 1 << kY : 1 << kX | 1 << kY;
    task.step[0] = step;
    std::ranges::copy(std::array{x.shape, y.shape, z.shape}, task.operand);
    prepared.make_plan();
    backend_.launch(prepared,
                    Binding{{task.reads(kX) ? x.data : nullptr, y.data, z.data}, {x.value, y.value}});
    return z;
  }

  const Backend& backend_;
  const ShapeRef& z_;
  Dims strides_;
};

}  // namespace

void run_step_by_step(const Backend& backend, const FusedTask& task, const BindingFor<FusedTask>& binding) {
  const Bytecode bytecode = write_bytecode(task);
  const StepRunner runner(backend, task.operand[task.z()]);
  std::vector<int> readers(bytecode.types.size());
  for (const Instruction& instruction : bytecode.instructions) {
    for (const int operand : instruction.operands()) ++readers[operand];
  }
  std::vector<Array> values;
  for (int i = 0; i < task.count(); ++i) {
    const Array operand{task.operand[i], binding.data[i], binding.value[i], nullptr};
    // Only copies meet the inputs' layouts, since an op with extras needs a plan of few axes.
    values.push_back(i < task.z() && operand.shape.length > 1 ? runner.copy_of(operand, operand.shape.type)
                                                              : operand);
  }
  for (const Instruction& instruction : bytecode.instructions) {
    const std::span<const int> operands = instruction.operands();
    const Array x = values[operands.front()].as(instruction.type);
    values.push_back(
        instruction.action == Action::Write
            ? runner.copy(x, values[instruction.output])
            : runner.compute(instruction, x,
                             values[operands[operands.size() > 1 ? kY : kX]].as(instruction.type),
                             values[operands.back()]));
    for (const int operand : operands) {
      if (--readers[operand] == 0) values[operand].storage.reset();
    }
  }
}

}  // namespace dyad::detail::gpu
