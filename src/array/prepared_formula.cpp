#include "array/prepared_formula.h"

namespace dyad::detail {

PreparedFormula::PreparedFormula(const FusedRequest& request) : prepared_(prepare(request)) {
  // The task points into the caller's shape infos so far.
  const std::span operands(prepared_->task.operand, static_cast<size_t>(task().count()));
  size_t words = 0;
  for (const ShapeRef& operand : operands) words += 2 * static_cast<size_t>(operand.rank);
  extents_and_strides_.resize(words);
  int64_t* next = extents_and_strides_.data();
  for (ShapeRef& operand : operands) {
    for (const int64_t** list : {&operand.extents, &operand.strides}) {
      std::copy_n(*list, operand.rank, next);
      *list = next;
      next += operand.rank;
    }
  }
}

}  // namespace dyad::detail
