// One op over many arrays: a list of tasks, all of which are checked before any runs.
#pragma once

#include <span>
#include <vector>

#include "engine/run.h"

namespace dyad::detail {

struct BatchRequest {
  const Op& op;
  std::span<const dyad_operands> items;
  GivenExtras extras;

  [[nodiscard]] Request item(size_t index) const { return request_of(op, items[index], extras); }
};

struct BoundTask {
  PairwiseTask task;
  Binding binding;  // It is unset for an empty task.
};

// Throws a dyad::Error that names the item.
template <class Backend>
std::vector<BoundTask> bind_batch(Backend& backend, const BatchRequest& batch) {
  std::vector<BoundTask> items(batch.items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    with_error_prefix("item", static_cast<int64_t>(i), [&] {
      const Request request = batch.item(i);
      check_task(batch.op, request, items[i].task);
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

// Collects the memory that a batch's items read and write.
class BatchFootprint {
 public:
  template <class Task>
  void add(const Task& task, const BindingFor<Task>& binding) {
    for (int i = 0; i < task.count() && task.length() > 0; ++i) {
      const auto start = reinterpret_cast<intptr_t>(binding.data[i]);
      if (start != 0)
        (i < task.z() ? read_ : written_)
            .push_back({start + task.operand[i].low, start + task.operand[i].high, items_});
    }
    ++items_;
  }

  // Whether the items may run in any order: no output lies within the span of another item's operand.
  bool are_independent();

 private:
  struct Span {
    intptr_t start, end;
    size_t item;
  };

  std::vector<Span> read_, written_;
  size_t items_ = 0;
};

inline bool are_independent(std::span<const BoundTask> items) {
  BatchFootprint footprint;
  for (const BoundTask& item : items) footprint.add(item.task, item.binding);
  return footprint.are_independent();
}

}  // namespace dyad::detail
