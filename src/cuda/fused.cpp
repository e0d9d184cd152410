#include "cuda/fused.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "cuda/backend.h"
#include "cuda/generated/kernel.h"
#include "cuda/generated/teams.h"
#include "cuda/steps.h"
#include "engine/batch.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail::gpu {

// Remembers the kernels of one pass. Which of them a run needs also depends on its addresses.
class PassKernels {
 public:
  using Kernel = std::shared_ptr<const GeneratedKernel>;

  explicit PassKernels(const Prepared<FusedTask>& prepared) : task_(prepared.task) {
    if (task_.domain) {
      alone = plan_teams(task_);
    } else {
      alone.geometries.emplace_back(prepared, false);
      in_batch.emplace(prepared, true);
    }
  }

  Launches alone;
  std::optional<Geometry> in_batch;  // A pass with reductions shares no launch.

  // `batch_bytes` is 0 for a launch of one item. The kernel is null if the pass must run step by step.
  const Kernel& choose(const Geometry& geometry, const BindingFor<FusedTask>& binding, int batch_bytes) {
    const bool starts_early = current_context().can_start_early;
    uint64_t by_value = 0;
    uint64_t unaligned = 0;
    for (int i = 0; i < task_.count(); ++i) {
      const OperandForm& operand = geometry.form.operands[i];
      const uint64_t address = reinterpret_cast<uintptr_t>(binding.data[i]) + geometry.words[operand.word];
      by_value |= uint64_t{binding.data[i] == nullptr} << i;
      unaligned |= uint64_t{operand.access == Access::Packed &&
                            (address & (geometry.form.pack * size_of(task_.operand[i].type) - 1)) != 0}
                   << i;
    }
    const std::tuple key{&geometry, by_value, unaligned, batch_bytes, starts_early};
    const std::lock_guard lock(mutex_);
    if (const auto known = choices_.find(key); known != choices_.end()) return known->second;

    KernelForm form = geometry.form;
    form.batch_bytes = batch_bytes;
    form.starts_early = starts_early;
    for (int i = 0; i < task_.count(); ++i) {
      if ((by_value >> i & 1) != 0) form.operands[i].access = Access::ByValue;
      if ((unaligned >> i & 1) != 0) form.operands[i].access = Access::Strided;
    }
    return choices_.emplace(key, GeneratedKernel::shared(task_, form)).first->second;
  }

 private:
  const FusedTask& task_;
  std::mutex mutex_;
  std::map<std::tuple<const Geometry*, uint64_t, uint64_t, int, bool>, Kernel> choices_;
};

namespace {

// Collects items that share a kernel into its parameter, and launches when that is full.
class SharedLaunch {
 public:
  SharedLaunch(std::shared_ptr<const GeneratedKernel> kernel, int parameter_bytes, cudaStream_t stream)
      : kernel_(std::move(kernel)), stream_(stream), words_(parameter_bytes / 8) {}

  // The operands after the task's own lie in `partials`.
  void add(const Geometry& geometry, const FusedTask& task, const BindingFor<FusedTask>& binding,
           const void* partials = nullptr) {
    const size_t size = geometry.words.size();
    if (1 + (words_[0] + 1) * size > words_.size() || blocks_ + geometry.blocks > INT32_MAX) launch();
    uint64_t* const item = &words_[1 + words_[0]++ * size];
    std::ranges::copy(geometry.words, item);
    item[kFirstBlock] = std::exchange(blocks_, blocks_ + geometry.blocks);
    for (int i = 0; const OperandForm& operand : geometry.form.operands) {
      const void* data = i < task.count() ? binding.data[i] : partials;
      item[operand.word] += data != nullptr ? reinterpret_cast<uintptr_t>(data) : binding.value[i];
      ++i;
    }
  }

  void launch() {
    if (blocks_ > 0) launch_generated(kernel_, std::exchange(blocks_, 0), words_.data(), stream_);
    words_[0] = 0;
  }

 private:
  std::shared_ptr<const GeneratedKernel> kernel_;
  cudaStream_t stream_;
  std::vector<uint64_t> words_;  // The first counts the items.
  int64_t blocks_ = 0;
};

}  // namespace

bool generates_kernels() {
  const DeviceScope scope;
  const ShapeInfo info = make_shape_info(DType::Int32, {});
  const auto copy = std::make_unique<Prepared<FusedTask>>();
  copy->task.inputs = copy->task.outputs = 1;
  copy->task.operand[0] = copy->task.operand[1] = read_shape(info.data(), DType::None, "");
  copy->make_plan();
  return GeneratedKernel::shared(copy->task, Geometry(*copy, false).form) != nullptr;
}

void Backend::launch(const Prepared<FusedTask>& prepared, const BindingFor<FusedTask>& binding) const {
  // A task that reads copies of its inputs has another plan.
  const auto another = &prepared == &fused->prepared() ? nullptr : std::make_unique<PassKernels>(prepared);
  PassKernels& kernels = another ? *another : fused->kernels();
  const auto& [geometries, partial_bytes] = kernels.alone;
  const PassKernels::Kernel* chosen[kMostLaunches];
  for (size_t i = 0; i < geometries.size(); ++i) {
    chosen[i] = &kernels.choose(geometries[i], binding, 0);
    if (*chosen[i] == nullptr) return run_step_by_step(*this, prepared.task, binding);
  }
  const StreamBuffer partials = partial_bytes > 0 ? allocate(partial_bytes, "partial results") : nullptr;
  for (size_t i = 0; i < geometries.size(); ++i) {
    SharedLaunch alone(*chosen[i], geometries[i].form.parameter_bytes(), stream_);
    alone.add(geometries[i], prepared.task, binding, partials.get());
    alone.launch();
  }
}

FusedRunner::FusedRunner(const Prepared<FusedTask>& prepared) : prepared_(prepared) {
  if (prepared.task.length() > 0) kernels_ = std::make_shared<PassKernels>(prepared);
}

void execute(const FusedItem& item, cudaStream_t stream) {
  Backend backend(stream);
  backend.fused = item.runner;
  backend.known = {item.runner->prepared().task.constants, item.trusts_devices};
  run(backend, item.runner->prepared(), item.data);
}

void execute_batch(std::span<const FusedItem> items, cudaStream_t stream) {
  Backend backend(stream);
  const auto bindings = std::make_unique_for_overwrite<BindingFor<FusedTask>[]>(items.size());
  BatchFootprint footprint;
  size_t bytes = 8;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedTask& task = items[i].runner->prepared().task;
    if (task.length() == 0) continue;
    backend.known = {task.constants, items[i].trusts_devices};
    bind_item(backend, task, items[i].data, bindings[i], i);
    footprint.add(task, bindings[i]);
    if (const auto& geometry = items[i].runner->kernels().in_batch) bytes += 8 * geometry->words.size();
  }
  const bool keeps_order = items.size() == 1 || !footprint.are_independent();
  const int batch_bytes = bytes <= kShortBatchBytes ? kShortBatchBytes : kLongBatchBytes;

  std::map<const GeneratedKernel*, SharedLaunch> launches;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedRunner& runner = *items[i].runner;
    const FusedTask& task = runner.prepared().task;
    if (task.length() == 0) continue;
    const std::optional<Geometry>& geometry = runner.kernels().in_batch;
    const bool may_share = geometry && !keeps_order && !must_copy_any(task, bindings[i]);
    if (const auto kernel =
            may_share ? runner.kernels().choose(*geometry, bindings[i], batch_bytes) : nullptr) {
      launches.try_emplace(kernel.get(), kernel, batch_bytes, stream)
          .first->second.add(*geometry, task, bindings[i]);
    } else {
      backend.fused = &runner;
      run_bound(backend, runner.prepared(), bindings[i]);
    }
  }
  for (auto& [kernel, each] : launches) each.launch();
}

}  // namespace dyad::detail::gpu
