// Runs a batch. Threads share out the small items whole, and each large one between them.
#include "cpu/backend.h"
#include "cpu/execute.h"
#include "cpu/op_runner.h"
#include "cpu/threads.h"

namespace dyad::detail::cpu {

void execute_batch(const Op& op, const BatchRequest& batch) {
  const DefaultFloatEnvironment environment;
  const Backend on_pool{Threads::Pool};
  const std::vector<BoundTask> items = bind_batch(on_pool, op, batch);
  if (items.empty()) return;
  const bool keeps_order = !are_independent(items);
  const double per_element = StepKernel(items.front().task.step[0]).nanoseconds;
  const auto run_one = [&](const Backend& backend, size_t i) {
    const Range whole{0, static_cast<uint64_t>(items[i].task.length())};
    const Range* on_caller = backend.threads == Threads::Caller ? &whole : nullptr;
    if (!try_shortcut(op.id, batch.item(i), on_caller)) run_item(backend, items[i]);
  };

  std::vector<size_t> small;
  double small_nanoseconds = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    const double nanoseconds = static_cast<double>(items[i].task.length()) * per_element;
    if (keeps_order || nanoseconds >= kLargeItemNanoseconds) {
      run_one(on_pool, i);
    } else {
      small.push_back(i);
      small_nanoseconds += nanoseconds + kNanosecondsPerCall;
    }
  }

  share_work(std::ssize(small), 1, small_nanoseconds, [&](int64_t first, int64_t count) {
    for (const size_t i : std::span(small).subspan(first, count)) run_one({Threads::Caller}, i);
  });
}

}  // namespace dyad::detail::cpu
