#include "cuda/steps.h"

#include <numeric>

#include "engine/shape_info_builder.h"
#include "fusion/bytecode.h"

namespace dyad::detail::gpu {
namespace {

struct Array {
  DType type;
  std::vector<int64_t> extents, strides;
  char* data;  // It is null for an input that comes by value.
  uint64_t value = 0;
  std::shared_ptr<void> storage{};

  // Gives the same bits as another type of this size.
  [[nodiscard]] Array as(DType other) const {
    Array same = *this;
    same.type = other;
    return same;
  }

  // Gives evenly spaced elements of the last axis.
  [[nodiscard]] Array columns(int64_t first, int64_t count, int64_t step = 1) const {
    Array part = *this;
    part.data += first * strides.back() * size_of(type);
    part.extents.back() = count;
    part.strides.back() *= step;
    return part;
  }
};

class StepRunner {
 public:
  explicit StepRunner(const Backend& backend) : backend_(backend) {}

  [[nodiscard]] Array temporary(DType type, const std::vector<int64_t>& extents) const {
    const int64_t bytes =
        std::accumulate(extents.begin(), extents.end(), int64_t{size_of(type)}, std::multiplies());
    const std::shared_ptr<void> storage = backend_.allocate(bytes, "");
    const Dims strides = dense_strides(extents);
    return {type,
            extents,
            {strides.begin(), strides.begin() + std::ssize(extents)},
            static_cast<char*>(storage.get()),
            0,
            storage};
  }

  // Each of the rest writes to z, and gives it.
  Array copy(const Array& from, const Array& z) const {
    const Types types{from.type, from.type, z.type};
    return launch({{}, OpId::CopyPws, {kY, kY}, types, compute_type(Rule::Copy, types, false)}, from, from,
                  z);
  }

  Array apply(OpId op, const Array& x, const Array& y, const Array& z, const Params& params = {}) const {
    return launch({params, op, {kX, kY}, {x.type, y.type, z.type}, x.type}, x, y, z);
  }

  // No kernel has three operands, so this is y ^ ((x ^ y) & mask).
  Array select(const Array& x, const Array& y, const Array& condition, const Array& z) const {
    const DType bits = integer_type(log2_size_of(z.type), false);
    const Array flag = copy(condition, temporary(bits, z.extents));
    const Array mask = apply(OpId::Negative, flag, flag, flag);
    const Array change =
        apply(OpId::IntAnd, apply(OpId::IntXor, x.as(bits), y.as(bits), z.as(bits)), mask, z.as(bits));
    return apply(OpId::IntXor, y.as(bits), change, change).as(z.type);
  }

  // A group is a row. Each launch is one level of the tree.
  Array reduce(OpId op, Array x, const Array& z) const {
    const bool wraps = is_integer(x.type) && (op == OpId::Add || op == OpId::Multiply);
    if (wraps) x.type = DType::UInt64;
    for (int64_t size = x.extents.back(); size > 1; size = x.extents.back()) {
      const Array pairs = temporary(x.type, {x.extents.front(), (size + 1) / 2});
      apply(op, x.columns(0, size / 2, 2), x.columns(1, size / 2, 2), pairs.columns(0, size / 2));
      if (size % 2 == 1) copy(x.columns(size - 1, 1), pairs.columns(size / 2, 1));
      x = pairs;
    }
    if (op == OpId::Add) return apply(op, x, {x.type, {}, {}, nullptr}, z.as(x.type));
    return copy(x.as(z.type), z);
  }

  // Each launch doubles the positions that are there.
  Array positions(const Array& z) const {
    const DType bits = integer_type(log2_size_of(z.type), false);
    const auto number = [&](int64_t value) {
      return Array{bits, {}, {}, nullptr, static_cast<uint64_t>(value)};
    };
    copy(number(0), z.as(bits).columns(0, 1));
    for (int64_t done = 1; done < z.extents.back(); done *= 2) {
      const int64_t count = std::min(done, z.extents.back() - done);
      apply(OpId::Add, z.as(bits).columns(0, count), number(done), z.as(bits).columns(done, count));
    }
    return z;
  }

 private:
  Array launch(const Step& step, const Array& x, const Array& y, const Array& z) const {
    Prepared<PairwiseTask> prepared;
    PairwiseTask& task = prepared.task;
    task.op = op_of(step.kernel);
    task.inputs = 2;
    task.outputs = task.step_count = 1;
    task.inputs_read = task.op.reads_only_y() ? 1 << kY : 1 << kX | 1 << kY;
    task.step[0] = step;
    std::array<ShapeInfo, kOperandCount> infos{};
    for (int i = 0; const Array* array : {&x, &y, &z}) {
      write_shape_info(array->type, array->extents, array->strides.data(), infos[i]);
      task.operand[i] = read_shape(infos[i].data(), DType::None, "");
      ++i;
    }
    prepared.make_plan();
    backend_.launch(prepared,
                    Binding{{task.reads(kX) ? x.data : nullptr, y.data, z.data}, {x.value, y.value}});
    return z;
  }

  const Backend& backend_;
};

// Gives the operand with the reduced axes last, so that its elements in C order are the groups in turn.
Array by_groups(const Array& operand, const Domain& domain, bool is_per_group) {
  Array arranged = operand;
  size_t next = 0;
  const auto add = [&](int axis) {
    arranged.extents[next] = is_per_group && domain.reduces(axis) ? 1 : domain.extents[axis];
    arranged.strides[next++] = operand.extents[axis] == 1 ? 0 : operand.strides[axis];
  };
  for (int axis = 0; axis < std::ssize(domain.extents); ++axis) {
    if (!domain.reduces(axis)) add(axis);
  }
  std::for_each(domain.reduced.rbegin(), domain.reduced.rend(), add);
  return arranged;
}

}  // namespace

void run_step_by_step(const Backend& backend, const FusedTask& task, const BindingFor<FusedTask>& binding) {
  const Bytecode bytecode = write_bytecode(task);
  const StepRunner runner(backend);
  const Extents z = extents_of(task.operand[task.z()]);
  std::vector<int64_t> whole(z.begin(), z.end());
  if (task.domain) whole = {DomainPlan(*task.domain, task.operands()).group_count, task.domain->group_size()};
  const auto room_for = [&](int value) {
    return runner.temporary(bytecode.types[value],
                            bytecode.is_per_group[value] ? std::vector<int64_t>{whole.front(), 1} : whole);
  };

  std::vector<Array> values;
  for (int i = 0; const ShapeRef& shape : task.operands()) {
    Array operand{shape.type,
                  {shape.extents, shape.extents + shape.rank},
                  {shape.strides, shape.strides + shape.rank},
                  binding.data[i],
                  binding.value[i]};
    const bool is_single = i < task.z() && shape.length == 1;
    if (task.domain && !is_single) operand = by_groups(operand, *task.domain, bytecode.is_per_group[i]);
    // Only copies meet the inputs' layouts, since an op with extras needs a plan of few axes.
    values.push_back(i < task.z() && !is_single ? runner.copy(operand, room_for(i)) : operand);
    ++i;
  }
  std::vector<int> readers = bytecode.count_readers_outside({});
  for (const int value : bytecode.made_values()) {
    const Instruction& instruction = bytecode.maker_of(value);
    const auto at = [&](int operand) { return values[instruction.operand[operand]].as(instruction.type); };
    Array result = instruction.action == Action::Write ? values[instruction.output] : room_for(value);
    switch (instruction.action) {
      case Action::Apply: runner.apply(instruction.op, at(kX), at(kY), result, instruction.params); break;
      case Action::Select: runner.select(at(kX), at(kY), values[instruction.operand[2]], result); break;
      case Action::Reduce: runner.reduce(instruction.op, at(kX), result); break;
      case Action::Position: runner.positions(result); break;
      case Action::Convert: runner.copy(at(kX), result); break;
      case Action::Write:
        // A value with one element for each group may go to all of the group's.
        runner.copy(bytecode.is_per_group[instruction.operand[kX]] && !bytecode.is_per_group[value]
                        ? runner.copy(at(kX), room_for(value))
                        : at(kX),
                    result);
    }
    values.push_back(std::move(result));
    for (const int operand : instruction.operands()) {
      if (--readers[operand] == 0) values[operand].storage.reset();
    }
  }
}

}  // namespace dyad::detail::gpu
