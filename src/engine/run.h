// The one path from a prepared task to a device: bind, place, copy what overlaps z, and launch.
//
// A back end has these members, where Task is PairwiseTask or FusedTask:
//   place(task, binding)       refuses memory that it cannot reach, and may turn an input into a constant
//   allocate(bytes, purpose)   gives an owner of memory, with get(), that outlasts the work launched so far
//   launch(prepared, binding)
#pragma once

#include <loops/plan/overlap.h>

#include <list>
#include <memory>

#include "engine/input_copy.h"
#include "engine/shared_elements.h"
#include "engine/task.h"

namespace dyad::detail {

template <class Task>
using BindingFor = BindingOf<Task::kMaxOperands>;

// This is the usual way to write in place, and is quicker to recognise than by elements_meet().
inline bool have_one_layout(const ShapeRef& a, const ShapeRef& b) {
  bool is_same = a.rank == b.rank && size_of(a.type) == size_of(b.type);
  for (int axis = 0; is_same && axis < a.rank; ++axis)
    is_same = a.extents[axis] == b.extents[axis] && a.strides[axis] == b.strides[axis];
  return is_same;
}

// Whether writing the outputs could change this input before it is read.
template <class Task>
bool must_copy(const Task& task, const BindingFor<Task>& binding, int input) {
  if (binding.data[input] == nullptr) return false;
  for (int output = task.z(); output < task.count(); ++output) {
    const int64_t distance = distance_between(binding.data[output], binding.data[input]);
    const ShapeRef& read = task.operand[input];
    const ShapeRef& written = task.operand[output];
    if (!spans_meet(read, written, distance) || (distance == 0 && have_one_layout(read, written))) continue;
    if (has_reductions(task) ? !are_disjoint_interleaved(read, written, distance)
                             : elements_meet(read, written, distance))
      return true;
  }
  return false;
}

template <class Task>
bool must_copy_any(const Task& task, const BindingFor<Task>& binding) {
  for (int input = 0; input < task.z(); ++input) {
    if (must_copy(task, binding, input)) return true;
  }
  return false;
}

// Launches the task with copies in place of the inputs that overlap z.
template <class Backend, class Task>
[[gnu::noinline]] void launch_on_copies(Backend& backend, const Prepared<Task>& prepared,
                                        const BindingFor<Task>& binding) {
  using Storage = decltype(backend.allocate(0, ""));
  std::list<InputCopy> copies;
  std::list<Storage> storage;
  const auto changed = std::make_unique<Prepared<Task>>();
  changed->task = prepared.task;
  BindingFor<Task> rebound = binding;

  const Task& task = prepared.task;
  const bool is_whole = has_reductions(task) || prepared.is_whole();
  const int64_t first = is_whole ? 0 : prepared.plan.first;
  for (int i = 0; i < task.z(); ++i) {
    if (!must_copy(task, binding, i)) continue;
    const InputCopy& copy = copies.emplace_back(task.operand[i], task.operand[task.z()], first,
                                                is_whole ? INT64_MAX : prepared.plan.length);
    constexpr const char* kPurpose = "a copy of an input that overlaps z";
    rebound.data[i] = copy.origin_in(storage.emplace_back(backend.allocate(copy.bytes(), kPurpose)).get());
    backend.launch(copy.copying(), Binding{{nullptr, binding.data[i], rebound.data[i]}, {}});
    changed->task.operand[i] = copy.shape();
  }
  changed->make_plan(first, is_whole ? task.length() : prepared.plan.length);
  backend.launch(*changed, rebound);
}

// Checks a pointer for each operand of a task that is not empty. Nothing has been written if it throws.
template <class Backend, class Task>
void bind_and_place(Backend& backend, const Task& task, const void* const* data, BindingFor<Task>& binding) {
  throw_if(bind_pointers(task, data, binding), task);
  for (int first = task.z(); first + 1 < task.count(); ++first) {
    for (int second = first + 1; second < task.count(); ++second) {
      const int64_t distance = distance_between(binding.data[second], binding.data[first]);
      if (share_elements(task.operand[first], task.operand[second], distance))
        refuse_overlap(operand_name(task, first), operand_name(task, second));
    }
  }
  backend.place(task, binding);
}

template <class Backend, class Task>
void run_bound(Backend& backend, const Prepared<Task>& prepared, const BindingFor<Task>& binding) {
  if (must_copy_any(prepared.task, binding)) [[unlikely]]
    return launch_on_copies(backend, prepared, binding);
  backend.launch(prepared, binding);
}

template <class Backend, class Task>
void run(Backend& backend, const Prepared<Task>& prepared, const void* const* data) {
  if (prepared.task.length() == 0) return;
  BindingFor<Task> binding;
  bind_and_place(backend, prepared.task, data, binding);
  run_bound(backend, prepared, binding);
}

}  // namespace dyad::detail
