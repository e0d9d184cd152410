// One op over many arrays: a list of tasks, all of which are checked before any runs.
#pragma once

#include <span>
#include <vector>

#include "engine/run.h"

namespace dyad::detail {

struct BatchRequest {
  std::span<const dyad_operands> items;
  GivenExtras extras;

  [[nodiscard]] Request item(size_t index) const { return request_of(items[index], extras); }
};

struct BoundTask {
  PairwiseTask task;
  Binding binding;  // It is unset for an empty task.
};

// Throws a dyad::Error that names the item.
template <class Backend>
std::vector<BoundTask> bind_batch(Backend& backend, const Op& op, const BatchRequest& batch) {
  std::vector<BoundTask> items(batch.items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    with_error_prefix("item", static_cast<int64_t>(i), [&] {
      const Request request = batch.item(i);
      check_task(op, request, items[i].task);
      if (items[i].task.length() > 0) bind_and_place(backend, items[i].task, request.data, items[i].binding);
    });
  }
  return items;
}

template <class Backend>
void run_item(Backend& backend, const BoundTask& item) {
  if (item.task.length() == 0) return;
  Prepared<PairwiseTask> prepared;
  prepared.task = item.task;
  prepared.make_plan();
  run_bound(backend, prepared, item.binding);
}

// Whether the items may run in any order: no z lies within the span of another item's operand.
bool are_independent(std::span<const BoundTask> items);

}  // namespace dyad::detail
