#include "heap_call.h"

#include <dyad/error.h>

#include <cassert>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "stage.h"

namespace dyad::jvm {
namespace {

// The three parts of a section have at most this many bytes together, so that they stay in L2.
constexpr int64_t kSectionBytes = 384 << 10;

constexpr NumberedOp kCopyOfY{.family = DYAD_TRANSFORM, .op_num = 1, .extras = {}};

void exec(const NumberedOp& op, PerOperand<void*> data, PerOperand<const int64_t*> shape_infos) {
  const int status =
      dyad_exec(op.family, op.op_num, data[kX], shape_infos[kX], data[kY], shape_infos[kY], data[kZ],
                shape_infos[kZ], op.extras.data(), static_cast<int>(op.extras.size()));
  if (status != DYAD_OK) throw Error(static_cast<dyad_status>(status), dyad_last_error());
}

// For a call that is empty or cannot run. The engine checks the shapes that the caller gave, and so words
// any refusal. It touches no element, since it never runs a call that has a null z.
void check_without_running(const NumberedOp& op, const PerOperand<HeapOperand>& operands) {
  int64_t unread = 0;
  exec(op, {&unread, &unread, nullptr},
       {operands[kX].shape_info, operands[kY].shape_info, operands[kZ].shape_info});
}

bool are_same_elements(const PerOperand<Elements>& elements, const SharedAxes& axes, Operand a, Operand b) {
  const auto moves_alike = [=](const SharedAxis& axis) { return axis.stride[a] == axis.stride[b]; };
  return elements[a].array != nullptr && elements[b].array != nullptr &&
         elements[a].origin == elements[b].origin && elements[a].type == elements[b].type &&
         std::ranges::all_of(axes, moves_alike) && elements[a].array->is_same(*elements[b].array);
}

int64_t section_length(const PerOperand<Elements>& elements) {
  return kSectionBytes /
         (size_of(elements[kX].type) + size_of(elements[kY].type) + size_of(elements[kZ].type));
}

// The op, the types and the extras are the same in each section, so the engine refuses the first or none.
void run_in_sections(const NumberedOp& op, const PerOperand<Elements>& elements, SharedAxes axes) {
  choose_section(section_length(elements), axes);
  Stage y(elements[kY], kY, axes);
  Stage z(elements[kZ], kZ, axes);
  std::optional<Stage> own_x;
  if (!are_same_elements(elements, axes, kX, kY)) own_x.emplace(elements[kX], kX, axes);
  const Stage& x = own_x ? *own_x : y;

  for_each_section(axes, axes.size(), {}, [&](const SharedAxes& section, const PerOperand<int64_t>& offsets) {
    if (own_x) {
      own_x->select(section, offsets[kX]);
      own_x->load();
    }
    y.select(section, offsets[kY]);
    y.load();
    z.select(section, offsets[kZ]);
    exec(op, {x.data(), y.data(), z.data()}, {x.shape_info(), y.shape_info(), z.shape_info()});
    z.store();
  });
}

Elements elements_of(const HeapOperand& operand) {
  return {.array = &operand.array, .memory = nullptr, .origin = operand.origin, .type = operand.type};
}

// All of an input, in native memory and without gaps.
class WholeCopy {
 public:
  // In the input's own order, the copy is made in runs, and an axis of stride 0 takes no room.
  enum class Order { Own, C };

  WholeCopy(const HeapOperand& input, Order order) : strides_(input.shape.size()), type_(input.type) {
    std::vector<size_t> fastest_first(strides_.size());
    std::iota(fastest_first.rbegin(), fastest_first.rend(), 0);
    if (order == Order::Own)
      std::ranges::stable_sort(fastest_first, {}, [&](size_t i) { return std::abs(input.strides[i]); });
    SharedAxes axes;
    int64_t length = 1;
    for (const size_t i : fastest_first) {
      const int64_t stride = input.strides[i];
      if (input.shape[i] == 1 || (stride == 0 && order == Order::Own)) continue;
      axes.push_back({.extent = input.shape[i], .stride = {stride, stride, length}, .section_extent = 1});
      strides_[i] = length;
      length *= input.shape[i];
    }
    if (length > PTRDIFF_MAX / size_of(type_)) throw std::bad_alloc();
    memory_ = std::make_unique_for_overwrite<char[]>(length * size_of(type_));
    run_in_sections(kCopyOfY, {elements_of(input), elements_of(input), elements()}, std::move(axes));
  }

  [[nodiscard]] std::span<const int64_t> strides() const { return strides_; }
  [[nodiscard]] Elements elements() const {
    return {.array = nullptr, .memory = memory_.get(), .origin = 0, .type = type_};
  }

 private:
  std::vector<int64_t> strides_;
  DType type_;
  std::unique_ptr<char[]> memory_;
};

// Sets an input's strides along z's axes, and returns false if there are none.
bool align(const HeapOperand& input, std::span<const int64_t> strides, Operand operand, const HeapOperand& z,
           SharedAxes& axes) {
  if (input.length == 1) return true;
  if (input.length == z.length) return pair_in_c_order(input.shape, strides, operand, axes);
  return input.length != 0 && broadcast(input.shape, strides, z.shape, operand, axes);
}

bool may_overlap(const HeapOperand& input, const HeapOperand& z) {
  return input.lowest < z.end && z.lowest < input.end && input.array.is_same(z.array);
}

}  // namespace

void run_on_heap(const NumberedOp& op, const PerOperand<HeapOperand>& operands) {
  const HeapOperand& z = operands[kZ];
  if (z.length == 0) return check_without_running(op, operands);
  SharedAxes axes = axes_of_z(z.shape, z.strides);
  if (std::ranges::any_of(axes, [](const SharedAxis& axis) { return axis.stride[kZ] == 0; }))
    return check_without_running(op, operands);

  PerOperand<Elements> elements = {elements_of(operands[kX]), elements_of(operands[kY]), elements_of(z)};
  const bool has_several_sections = z.length > section_length(elements);
  std::optional<WholeCopy> copies[2];
  for (const Operand operand : {kX, kY}) {
    const HeapOperand& input = operands[operand];
    const bool is_aligned = align(input, input.strides, operand, z, axes);
    if (!is_aligned && input.length != z.length) return check_without_running(op, operands);

    // A section's results must not reach the input of a later one.
    const bool is_overwritten =
        has_several_sections && may_overlap(input, z) && !are_same_elements(elements, axes, operand, kZ);
    if (is_aligned && !is_overwritten) continue;

    // Only C order is sure to have strides along z's axes if the two shapes differ.
    const bool is_reshaped = input.length == z.length && !std::ranges::equal(input.shape, z.shape);
    const WholeCopy& copy =
        copies[operand].emplace(input, is_reshaped ? WholeCopy::Order::C : WholeCopy::Order::Own);
    elements[operand] = copy.elements();
    [[maybe_unused]] const bool is_copy_aligned = align(input, copy.strides(), operand, z, axes);
    assert(is_copy_aligned);
  }
  run_in_sections(op, elements, std::move(axes));
}

}  // namespace dyad::jvm
