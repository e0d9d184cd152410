// Runs a batch. Small contiguous items of the same types share launches, and any other gets its own.
#include <map>

#include "cuda/backend.h"
#include "cuda/execute.h"
#include "cuda/interpreter/kernels.h"
#include "engine/float_environment.h"

namespace dyad::detail::gpu {
namespace {

// From this length, an item takes longer than a launch.
constexpr int64_t kLargeItem = 1 << 21;

enum class Form : uint8_t { Contiguous, Constant, ByValue };

// What the items of a launch have in common.
struct Kind {
  std::array<DType, kOperandCount> type;
  std::array<Form, kOperandCount> form;

  auto operator<=>(const Kind&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

Kind kind_of(const BoundTask& item) {
  Kind kind{};
  for (int i = 0; i < kOperandCount; ++i) {
    kind.type[i] = item.task.operand[i].type;
    if (i != kZ && item.task.operand[i].length == 1) kind.form[i] = Form::Constant;
    if (item.binding.data[i] == nullptr) kind.form[i] = Form::ByValue;
  }
  return kind;
}

// `plan` and `shared` are scratch.
bool can_share_launch(const BoundTask& item, const Kind& kind, SharedAxes& shared, Plan& plan) {
  if (item.task.length() >= kLargeItem || must_copy_any(item.task, item.binding)) return false;
  make_plan(item.task, shared, plan);
  for (int i = 0; i < kOperandCount; ++i) {
    const OperandAxes& axes = plan.axes[i];
    const bool is_flat = axes.rank == 1 && axes.offset == 0 && axes.axis[0].stride == size_of(kind.type[i]);
    if (kind.form[i] == Form::Contiguous && !is_flat && item.task.length() > 1) return false;
  }
  return true;
}

// The script stands for every item of this kind, whatever its length.
AssembledScript script_for(const BoundTask& item, const Kind& kind) {
  Plan plan{};
  for (int i = 0; i < kOperandCount; ++i)
    plan.axes[i].append(kLargeItem, kind.form[i] == Form::Contiguous ? size_of(kind.type[i]) : 0);
  return {item.task, plan.axes, kLargeItem, false};
}

struct SharedLaunch {
  AssembledScript script;
  ScriptLaunch launch;

  SharedLaunch(const BoundTask& item, const Kind& kind, cudaStream_t stream)
      : script(script_for(item, kind)), launch(script, launcher_on(stream)) {}
};

}  // namespace

void execute_batch(const BatchRequest& batch, cudaStream_t stream) {
  const DefaultFloatEnvironment environment;
  Backend backend(stream);
  backend.set_extras(batch.extras, false);
  const std::vector<BoundTask> items = bind_batch(backend, batch);
  const bool keeps_order = !are_independent(items);

  std::map<Kind, SharedLaunch> launches;
  SharedAxes shared;
  Plan plan;
  for (const BoundTask& item : items) {
    if (item.task.length() == 0) continue;
    const Kind kind = kind_of(item);
    if (keeps_order || !can_share_launch(item, kind, shared, plan)) {
      run_item(backend, item);
      continue;
    }
    auto& [script, launch] = launches.try_emplace(kind, item, kind, stream).first->second;
    launch.add(script, item.task.length(), item.binding.data, item.binding.value);
  }
  for (auto& [kind, each] : launches) each.launch.launch();
}

}  // namespace dyad::detail::gpu
