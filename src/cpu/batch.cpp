// Runs a batch. Threads share out the small items whole, and each large one between them.
#include "engine/batch.h"
#include "cpu/backend.h"
#include "cpu/fused/runner.h"
#include "cpu/threads.h"
#include "engine/float_environment.h"

namespace dyad::detail::cpu {

void execute_batch(std::span<const FusedItem> items) {
  const DefaultFloatEnvironment environment;
  const Backend checker{Threads::Caller};
  BatchFootprint footprint;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedTask& task = items[i].runner->prepared().task;
    if (task.length() == 0) continue;
    BindingFor<FusedTask> binding;
    bind_item(checker, task, items[i].data, binding, i);
    footprint.add(task, binding);
  }

  const bool keeps_order = !footprint.are_independent();
  std::vector<FusedItem> small;
  double small_nanoseconds = 0;
  for (const FusedItem& item : items) {
    const double nanoseconds =
        static_cast<double>(item.runner->prepared().task.length()) * item.runner->nanoseconds;
    if (keeps_order || nanoseconds >= kLargeItemNanoseconds) {
      item.runner->run(item.data);
    } else {
      small.push_back(item);
      small_nanoseconds += nanoseconds + kNanosecondsPerCall;
    }
  }
  share_work(std::ssize(small), 1, small_nanoseconds, [&](int64_t first, int64_t length) {
    for (const FusedItem& item : std::span(small).subspan(first, length))
      item.runner->run(item.data, Threads::Caller);
  });
}

}  // namespace dyad::detail::cpu
