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
    if (!try_shortcut(op.id, batch.item(i), nullptr)) run_item(backend, items[i]);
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

  const int64_t total = std::ssize(small);
  const int64_t part = pieces_per_part(total, 1, small_nanoseconds);
  const auto run_part = [&](int64_t index) {
    const DefaultFloatEnvironment environment_of_worker;
    for (const size_t i : std::span(small).subspan(index * part, std::min(part, total - index * part)))
      run_one({Threads::Caller}, i);
  };
  if (part >= total) return run_part(0);
  run_in_parallel((total + part - 1) / part, run_part);
}

}  // namespace dyad::detail::cpu
