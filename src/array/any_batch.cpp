#include <dyad/any_calls.h>

#include "array/op_call.h"
#include "array/placement.h"
#include "cpu/execute.h"
#include "cuda/execute.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

AnyBatch::AnyBatch(OpId op, std::span<const double> extras)
    : op_(checked_op(op, extras.size()).id), extras_(extras.begin(), extras.end()) {}

void AnyBatch::add(const ArrayOrNumber& x, const ArrayOrNumber& y, const AnyArray& z) {
  const CallTypes types = check_call(op_of(op_), x, y, z, !extras_.empty());
  const AnyArray* const arrays[] = {x.array, y.array, &z};
  std::array<Operand, kOperandCount> item{};
  for (const int i : {kZ, kX, kY}) {
    const AnyArray* array = arrays[i];
    if (array == nullptr) {
      words_.push_back(static_cast<int64_t>(types.constant[i].bits));
    } else {
      Placement::note_gpu(array->device(), gpus_);
      owners_.push_back(array->owner());
    }
    item[i] = {array != nullptr ? array->data() : nullptr, words_.size(), array == nullptr};
    const int64_t* info = array != nullptr ? array->shape_info() : scalar_shape_info(types.constant[i].type);
    words_.insert(words_.end(), info, info + word_count(info));
  }
  operands_.insert(operands_.end(), item.begin(), item.end());
}

void AnyBatch::run(std::optional<cudaStream_t> stream) const {
  const auto info = [&](const Operand& operand) { return &words_[operand.first_word]; };
  const auto data = [&](const Operand& operand) -> const void* {
    return operand.is_number ? info(operand) - 1 : operand.data;
  };
  std::vector<dyad_operands> items(operands_.size() / kOperandCount);
  for (size_t i = 0; i < items.size(); ++i) {
    const Operand* item = &operands_[kOperandCount * i];
    items[i] = {data(item[kX]), info(item[kX]), data(item[kY]),
                info(item[kY]), item[kZ].data,  info(item[kZ])};
  }
  const BatchRequest batch{op_of(op_), items, {extras_.data(), static_cast<int>(extras_.size())}};
  Placement(gpus_).run(
      stream, [&] { cpu::execute_batch(batch); },
      [&](cudaStream_t chosen) { gpu::execute_batch(batch, chosen); });
}

}  // namespace dyad::inline DYAD_ABI
