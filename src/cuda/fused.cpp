#include "cuda/fused.h"

#include <list>

#include "cuda/backend.h"
#include "cuda/interpreter/kernels.h"
#include "engine/batch.h"

namespace dyad::detail::gpu {
namespace {

AssembledScript assemble(const Prepared<FusedTask>& prepared) {
  const auto& [task, plan] = prepared;
  return {task, std::span(plan.axes, task.count()), plan.length, plan.tiled};
}

}  // namespace

LaunchScript launcher_on(cudaStream_t stream) {
  return [stream](const Script& script, const ScriptLaunchSize& size) {
    require_success(
        (size.word_size == 4 ? launch_script<uint32_t> : launch_script<uint64_t>)(script, size, stream),
        "launch a kernel");
  };
}

void Backend::launch(const Prepared<FusedTask>& prepared, const BindingFor<FusedTask>& binding) const {
  // A task that reads copies of its inputs has another plan.
  const bool is_as_prepared = &prepared == &fused_->prepared();
  const auto another = is_as_prepared ? std::nullopt : std::optional(assemble(prepared));
  const AssembledScript& script = is_as_prepared ? fused_->script() : *another;
  ScriptLaunch alone(script, launcher_on(stream_));
  alone.add(script, binding.data, binding.value);
  alone.launch();
}

FusedRunner::FusedRunner(const Prepared<FusedTask>& prepared) : prepared_(prepared) {
  if (prepared.task.length() > 0) script_ = std::make_shared<AssembledScript>(assemble(prepared));
}

void FusedRunner::run(const void* const* data, cudaStream_t stream) const {
  Backend backend(stream);
  backend.set_fused(*this);
  detail::run(backend, prepared_, data);
}

void execute_batch(std::span<const FusedItem> items, cudaStream_t stream) {
  Backend backend(stream);
  const auto bindings = std::make_unique_for_overwrite<BindingFor<FusedTask>[]>(items.size());
  BatchFootprint footprint;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedTask& task = items[i].runner->prepared().task;
    if (task.length() == 0) continue;
    bind_item(backend, task, items[i].data, bindings[i], i);
    footprint.add(task, bindings[i]);
  }
  const bool keeps_order = !footprint.are_independent();

  std::list<ScriptLaunch> launches;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedRunner& runner = *items[i].runner;
    if (runner.prepared().task.length() == 0) continue;
    if (keeps_order || must_copy_any(runner.prepared().task, bindings[i])) {
      backend.set_fused(runner);
      run_bound(backend, runner.prepared(), bindings[i]);
      continue;
    }
    auto shared = std::ranges::find_if(
        launches, [&](const ScriptLaunch& each) { return each.script().can_share_launch(runner.script()); });
    if (shared == launches.end())
      shared = launches.emplace(launches.begin(), runner.script(), launcher_on(stream));
    shared->add(runner.script(), bindings[i].data, bindings[i].value);
  }
  for (ScriptLaunch& each : launches) each.launch();
}

}  // namespace dyad::detail::gpu
