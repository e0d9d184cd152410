#include "staged_op.h"

#include <loops/plan/check.h>
#include <loops/plan/overlap.h>
#include <loops/plan/plan.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "methods.h"

namespace dyad::jvm {
namespace {

using detail::kMaxRank, detail::kOperandCount, detail::kX, detail::kY, detail::kZ;

// Names elements by the index of the element (0, ..., 0), and by strides that count elements.
struct Box {
  int64_t origin;
  int rank;
  const int64_t *extents, *strides;
};

// A copy of some elements of a Java array. It has no gaps, but keeps the order that the elements have in the
// array, so that they are copied in runs and the engine does any transposing.
class Stage {
 public:
  // NOLINTNEXTLINE(*-member-init): `select` fills in the rest
  Stage(const JavaArray& array, DType type) : array_(array), type_(type) {}

  // The first call makes room for `capacity` elements, and no later box may have more.
  void select(const Box& box, int64_t capacity) {
    if (!words_)
      words_ = std::make_unique_for_overwrite<int64_t[]>((capacity >> (3 - log2_size_of(type_))) + 1);
    std::array<int, kMaxRank> order;
    size_t moving = 0;
    for (int axis = 0; axis < box.rank; ++axis) {
      if (box.extents[axis] > 1 && box.strides[axis] != 0) order[moving++] = axis;
    }
    const std::span fastest_first = std::span(order).first(moving);
    std::ranges::sort(fastest_first, {}, [&](int axis) { return std::abs(box.strides[axis]); });

    describe(box);
    in_array_.start(box.origin);
    first_ = memory();
    int64_t length = 1;
    for (const int axis : fastest_first) {
      const int64_t extent = box.extents[axis];
      const int64_t stride = box.strides[axis];
      shape_info_[1 + box.rank + axis] = stride > 0 ? length : -length;
      if (stride < 0) {
        in_array_.offset += (extent - 1) * stride;
        first_ += (extent - 1) * length * size_of(type_);
      }
      in_array_.append(extent, std::abs(stride));
      length *= extent;
    }
    assert(length <= capacity);
    data_ = first_;
  }

  // Shows the engine only a box of the copy. The box counts from the copy's element (0, ..., 0).
  void narrow(const Box& box) {
    describe(box);
    data_ = first_ + box.origin * size_of(type_);
  }

  void copy(Direction direction) {
    const std::span axes(in_array_.axis, in_array_.rank);
    const bool has_runs = !axes.empty() && axes[0].stride == 1;
    array_.copy_runs(direction, in_array_.offset, has_runs ? axes[0].extent : 1,
                     axes.subspan(has_runs ? 1 : 0), memory());
  }

  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] const int64_t* shape_info() const { return shape_info_.data(); }

 private:
  [[nodiscard]] char* memory() const { return reinterpret_cast<char*>(words_.get()); }

  void describe(const Box& box) {
    shape_info_[0] = box.rank;
    int64_t* word = std::copy_n(box.strides, box.rank, std::copy_n(box.extents, box.rank, &shape_info_[1]));
    std::ranges::copy(std::array<int64_t, 3>{detail::shape_info_bits(type_), 0, 'c'}, word);
  }

  JavaArray array_;
  DType type_;
  std::unique_ptr<int64_t[]> words_;
  detail::OperandAxes in_array_;  // These count the Java array's elements.
  char *first_, *data_;
  std::array<int64_t, DYAD_MAX_SHAPE_INFO_WORDS> shape_info_;
};

// Gives the axis to halve, which is the axis that leaves the operands the longest runs. So a transposed input
// is cut into tiles. A broadcast input has no say, since it is a small part of what is copied.
auto& axis_to_halve(detail::SharedAxes& shared) {
  const std::span axes(shared.axis, shared.rank);
  return *std::ranges::max_element(axes, {}, [&](const auto& axis) {
    int64_t least = axis.stride[kZ];
    for (const int input : {kX, kY}) {
      const auto is_repeated = [&](const auto& other) { return other.stride[input] == 0; };
      if (std::ranges::none_of(axes, is_repeated)) least = std::min(least, std::abs(axis.stride[input]));
    }
    return least * (axis.extent - 1);
  });
}

// One op on three primitive arrays. The op, the types and the extras are the same in each section, so the
// engine refuses the first section or none.
class StagedCall {
 public:
  StagedCall(const OpInfo& op, std::span<const double> extras, const HeapOperands& operands,
             const detail::PairwiseTask& task)
      : op_(op),
        extras_(extras),
        operands_(operands),
        task_(task),
        stages_{stage_for(kX), stage_for(kY), stage_for(kZ)} {}

  void run() {
    const detail::Types types = task_.types();
    section_length_ = kSectionBytes / (size_of(types.x) + size_of(types.y) + size_of(types.z));
    if (task_.length() > section_length_ && try_in_sections()) return;
    for (const int operand : {kX, kY, kZ}) stage_whole(operand);
    compute_and_store();
  }

 private:
  Stage stage_for(int operand) { return {operands_[operand].array, task_.operand[operand].type}; }

  void stage_whole(int operand) {
    if (std::exchange(is_whole_[operand], true)) return;
    detail::ShapeRef& shape = task_.operand[operand];
    stages_[operand].select({operands_[operand].origin, shape.rank, shape.extents, shape.strides},
                            shape.length);
    shape.strides = stages_[operand].shape_info() + 1 + shape.rank;
    if (operand != kZ) stages_[operand].copy(Direction::Load);
  }

  // It fails if the operands share no axes, as (2, 3) and (3, 2) may not.
  [[gnu::noinline]] bool try_in_sections() {
    detail::Plan plan;
    const HeapOperand& z = operands_[kZ];
    for (const int input : {kX, kY}) {
      // One section's results must not reach the input of the next.
      const int64_t distance = (operands_[input].origin - z.origin) * size_of(task_.types().z);
      if (operands_[input].array.is_same(z.array) &&
          overlaps(task_.operand[input], task_.operand[kZ], distance, plan.axes[input], plan.axes[kZ]))
        stage_whole(input);
    }
    plan_in_c_order(task_, plan);
    detail::SharedAxes axes;
    if (!find_shared_axes(plan, axes)) return false;
    sort_and_merge(axes);
    run_halves(axes, task_.length());
    return true;
  }

  void run_halves(detail::SharedAxes& axes, int64_t length) {
    if (length <= section_length_) return run_section(axes);
    auto& axis = axis_to_halve(axes);
    const int64_t extent = axis.extent;
    for (const int64_t half : {extent / 2, extent - extent / 2}) {
      axis.extent = half;
      run_halves(axes, length / extent * half);
      for (const int operand : {kX, kY, kZ}) axes.offset[operand] += half * axis.stride[operand];
    }
    axis.extent = extent;
    for (const int operand : {kX, kY, kZ}) axes.offset[operand] -= extent * axis.stride[operand];
  }

  [[gnu::noinline]] void run_section(const detail::SharedAxes& axes) {
    for (const int operand : {kX, kY, kZ}) {
      const int64_t size = size_of(task_.operand[operand].type);  // The plan counts bytes.
      std::array<int64_t, kMaxRank> extents;
      std::array<int64_t, kMaxRank> strides;
      for (int axis = 0; axis < axes.rank; ++axis) {
        extents[axis] = axes.axis[axis].extent;
        strides[axis] = axes.axis[axis].stride[operand] / size;
      }
      Box box{axes.offset[operand] / size, axes.rank, extents.data(), strides.data()};
      if (is_whole_[operand]) {
        stages_[operand].narrow(box);
      } else {
        box.origin += operands_[operand].origin;
        stages_[operand].select(box, section_length_);
        if (operand != kZ) stages_[operand].copy(Direction::Load);
      }
    }
    compute_and_store();
  }

  void compute_and_store() {
    auto& [x, y, z] = stages_;
    exec(op_, extras_, {x.data(), x.shape_info(), y.data(), y.shape_info(), z.data(), z.shape_info()},
         Device::cpu());
    z.copy(Direction::Store);
  }

  const OpInfo& op_;
  std::span<const double> extras_;
  const HeapOperands& operands_;
  detail::PairwiseTask task_;
  std::array<Stage, kOperandCount> stages_;
  std::array<bool, kOperandCount> is_whole_{};
  int64_t section_length_ = 0;
};

}  // namespace

void exec_staged(const OpInfo& op, std::span<const double> extras, const HeapOperands& operands) {
  detail::PairwiseTask task;
  task.inputs_read = 1 << kX | 1 << kY;
  for (const int operand : {kX, kY, kZ})
    read_shape_info(operands[operand].shape_info, DType::None, operand, task.operand[operand]);
  if (task.length() > 0 && !check_shapes(task)) return StagedCall(op, extras, operands, task).run();
  // The engine words any refusal, with the caller's own shapes. With a null z it touches no element.
  const int64_t unread = 0;
  exec(op, extras,
       {&unread, operands[kX].shape_info, &unread, operands[kY].shape_info, nullptr, operands[kZ].shape_info},
       Device::cpu());
}

}  // namespace dyad::jvm
