#include "fusion/tracer.h"

#include "engine/float_environment.h"
#include "fusion/traced_ops.h"

namespace dyad::detail {
namespace {

bool has_rare_path(const Instruction& instruction) {
  TraceBuilder trial;
  trace_op(trial, instruction, trial.load(kX, instruction.type), trial.load(kY, instruction.type));
  return trial.has_guard();
}

class Tracer {
 public:
  Tracer(const Bytecode& bytecode, RarePaths rare_paths)
      : bytecode_(bytecode), rare_paths_(rare_paths), nodes_(bytecode.types.size(), -1) {}

  Trace trace(std::span<const int> values) && {
    const std::vector<int> other_readers = bytecode_.count_readers_outside(values);
    for (const int value : values) {
      const Instruction& instruction = bytecode_.maker_of(value);
      nodes_[value] = add(instruction, value);
      if (instruction.action == Action::Write || other_readers[value] > 0)
        builder_.store(nodes_[value], instruction.action == Action::Write ? instruction.output : value,
                       instruction.result);
    }
    return std::move(builder_).finish();
  }

 private:
  int read(int value, DType type) {
    if (nodes_[value] < 0) return builder_.load(value, type);
    return size_of(type) < 4 && type != bytecode_.types[value]
               ? as_narrow_integer(nodes_[value], bytecode_.types[value], type)
               : nodes_[value];
  }

  // A value's lanes are extended for its own type, and a step may read it as another type of that size.
  int as_narrow_integer(int node, DType own, DType type) {
    DYAD_ASSERT(is_integer(type));
    if (own == DType::Float16) node = builder_.add({Code::Convert, own, DType::Int32, {node, -1, -1}});
    return builder_.wrapped(node, type);
  }

  int add(const Instruction& instruction, int value) {
    const int x = read(instruction.operand[kX], instruction.type);
    if (instruction.action == Action::Write) return x;
    if (instruction.action == Action::Convert)
      return trace_conversion(builder_, instruction.result, instruction.type, x);
    const int y = read(instruction.operand[kY], instruction.type);
    if (instruction.action == Action::Select) {
      const int is_clear =
          builder_.add({Code::Equal,
                        DType::Int32,
                        DType::Bool,
                        {read(instruction.operand[2], DType::Bool), builder_.constant(DType::Int32, 0), -1}});
      return builder_.add(
          {Code::Select, lane_type(instruction.type), lane_type(instruction.type), {y, x, is_clear}});
    }
    if (rare_paths_ == RarePaths::Guard || !has_rare_path(instruction))
      return trace_op(builder_, instruction, x, y);
    const int call = builder_.add({Code::Call,
                                   lane_type(instruction.type),
                                   lane_type(instruction.result),
                                   {x, y, -1},
                                   static_cast<uint64_t>(value)});
    return is_integer(instruction.result) && size_of(instruction.result) < 4
               ? builder_.wrapped(call, instruction.result)
               : call;
  }

  const Bytecode& bytecode_;
  RarePaths rare_paths_;
  TraceBuilder builder_;
  std::vector<int> nodes_;  // This has the node of each value that has been traced, and otherwise -1.
};

}  // namespace

Trace trace_values(const Bytecode& bytecode, std::span<const int> values, RarePaths rare_paths) {
  const DefaultFloatEnvironment environment;  // Tracing rounds the ops' constants.
  return Tracer(bytecode, rare_paths).trace(values);
}

Trace trace_all(const Bytecode& bytecode, RarePaths rare_paths) {
  return trace_values(bytecode, bytecode.made_values(), rare_paths);
}

}  // namespace dyad::detail
