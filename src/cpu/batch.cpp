// Runs a batch. Threads share out the small items whole, and each large one between them.
#include "cpu/backend.h"
#include "cpu/execute.h"
#include "cpu/fused/runner.h"
#include "cpu/op_runner.h"
#include "cpu/threads.h"

namespace dyad::detail::cpu {

namespace {

// nanoseconds(i) estimates an item's time, and run(i, threads) runs it.
template <class Estimate, class Run>
void run_items(size_t count, bool keeps_order, Estimate nanoseconds, Run run) {
  std::vector<size_t> small;
  double small_nanoseconds = 0;
  for (size_t i = 0; i < count; ++i) {
    if (keeps_order || nanoseconds(i) >= kLargeItemNanoseconds) {
      run(i, Threads::Pool);
    } else {
      small.push_back(i);
      small_nanoseconds += nanoseconds(i) + kNanosecondsPerCall;
    }
  }

  share_work(std::ssize(small), 1, small_nanoseconds, [&](int64_t first, int64_t length) {
    for (const size_t i : std::span(small).subspan(first, length)) run(i, Threads::Caller);
  });
}

}  // namespace

void execute_batch(const BatchRequest& batch) {
  const DefaultFloatEnvironment environment;
  const Backend checker{Threads::Caller};
  const std::vector<BoundTask> items = bind_batch(checker, batch);
  if (items.empty()) return;
  const double per_element = StepKernel(items.front().task.step[0]).nanoseconds;
  run_items(
      items.size(), !are_independent(items),
      [&](size_t i) { return static_cast<double>(items[i].task.length()) * per_element; },
      [&](size_t i, Threads threads) {
        const Backend backend{threads};
        const Range whole{0, static_cast<uint64_t>(items[i].task.length())};
        if (!try_shortcut(batch.op.id, batch.item(i), threads == Threads::Caller ? &whole : nullptr))
          run_item(backend, items[i]);
      });
}

void execute_batch(std::span<const FusedItem> items) {
  const DefaultFloatEnvironment environment;
  const Backend checker{Threads::Caller};
  BatchFootprint footprint;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedTask& task = items[i].runner->prepared().task;
    if (task.length() == 0) continue;
    BindingFor<FusedTask> binding;
    with_error_prefix("item", static_cast<int64_t>(i),
                      [&] { bind_and_place(checker, task, items[i].data, binding); });
    footprint.add(task, binding);
  }
  run_items(
      items.size(), !footprint.are_independent(),
      [&](size_t i) {
        return static_cast<double>(items[i].runner->prepared().task.length()) * items[i].runner->nanoseconds;
      },
      [&](size_t i, Threads threads) { items[i].runner->run(items[i].data, threads); });
}

}  // namespace dyad::detail::cpu
