// A list of tasks, all of which are checked before any runs.
#pragma once

#include <span>
#include <vector>

#include "engine/run.h"

namespace dyad::detail {

// An error in one item of a batch.
struct ItemError : Error {
  size_t item;

  ItemError(const Error& error, size_t index) : Error(error), item(index) {}
};

template <class Backend, class Task>
void bind_item(Backend& backend, const Task& task, const void* const* data, BindingFor<Task>& binding,
               size_t item) {
  try {
    bind_and_place(backend, task, data, binding);
  } catch (const Error& error) {
    throw ItemError(error, item);
  }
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

}  // namespace dyad::detail
