// One op over many arrays, checked.
#pragma once

#include <dyad/detail/check.h>
#include <dyad/dyad.h>

#include <span>
#include <vector>

namespace dyad::detail {

struct BatchRequest {
  int family, op_num;
  const dyad_operands* items;
  int item_count;
  const double* extra;
  int extra_count;

  [[nodiscard]] Request item(size_t index) const {
    return untyped_request(family, op_num, items[index], extra, extra_count);
  }
};

// A call for each item. Throws dyad::Error, naming the item.
std::vector<Call> check_batch(const BatchRequest& request);

// Whether the calls may run in any order: no z lies within the span of another call's operand.
bool are_independent(std::span<const Call> calls);

}  // namespace dyad::detail
