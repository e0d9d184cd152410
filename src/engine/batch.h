// A list of tasks, all of which are checked before any runs.
#pragma once

#include <algorithm>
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
    const size_t earlier = written_.size();
    for (int i = task.count() - 1; i >= 0 && task.length() > 0; --i) {
      const auto start = reinterpret_cast<intptr_t>(binding.data[i]);
      const Span span{start + task.operand[i].low, start + task.operand[i].high, items_};
      // An input that is also an output meets just what that output does.
      if (start != 0 &&
          (i >= task.z() || std::find(written_.begin() + earlier, written_.end(), span) == written_.end()))
        (i < task.z() ? read_ : written_).push_back(span);
    }
    ++items_;
  }

  // Whether the items may run in any order: no output lies within the span of another item's operand.
  bool are_independent();

 private:
  struct Span {
    intptr_t start, end;
    size_t item;

    bool operator==(const Span&) const = default;
  };

  std::vector<Span> read_, written_;
  size_t items_ = 0;
};

}  // namespace dyad::detail
