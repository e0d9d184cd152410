#include "cuda/fused.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "cuda/backend.h"
#include "cuda/generated/kernel.h"
#include "cuda/steps.h"
#include "engine/batch.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail::gpu {

// Remembers the kernels of one pass. Which of them a run needs also depends on its addresses.
class PassKernels {
 public:
  struct Choice {
    const Geometry& geometry;
    std::shared_ptr<const GeneratedKernel> kernel;  // It is null if the pass must run step by step.
  };

  explicit PassKernels(const Prepared<FusedTask>& prepared)
      : task_(prepared.task), alone_(prepared, false), in_batch_(prepared, true) {}

  [[nodiscard]] int bytes_in_batch() const { return 8 * in_batch_.form.item_words; }

  // `batch_bytes` is 0 for a launch of one item.
  const Choice& choose(const BindingFor<FusedTask>& binding, int batch_bytes) {
    const Geometry& geometry = batch_bytes == 0 ? alone_ : in_batch_;
    uint64_t by_value = 0;
    uint64_t unaligned = 0;
    for (int i = 0; i < task_.count(); ++i) {
      const OperandForm& operand = geometry.form.operands[i];
      const uint64_t address = reinterpret_cast<uintptr_t>(binding.data[i]) + geometry.words[operand.word];
      by_value |= uint64_t{binding.data[i] == nullptr} << i;
      unaligned |= uint64_t{operand.reach == Reach::Packed &&
                            (address & (geometry.form.pack * size_of(task_.operand[i].type) - 1)) != 0}
                   << i;
    }
    const bool starts_early = can_start_early();
    const std::tuple key{by_value, unaligned, batch_bytes, starts_early};
    const std::lock_guard lock(mutex_);
    if (const auto known = choices_.find(key); known != choices_.end()) return known->second;

    KernelForm form = geometry.form;
    form.batch_bytes = batch_bytes;
    form.starts_early = starts_early;
    for (int i = 0; i < task_.count(); ++i) {
      if ((by_value >> i & 1) != 0) form.operands[i].reach = Reach::ByValue;
      if ((unaligned >> i & 1) != 0) form.operands[i].reach = Reach::InRow;
    }
    return choices_.emplace(key, Choice{geometry, GeneratedKernel::shared(task_, form)}).first->second;
  }

 private:
  const FusedTask& task_;
  Geometry alone_, in_batch_;
  std::mutex mutex_;
  std::map<std::tuple<uint64_t, uint64_t, int, bool>, Choice> choices_;
};

namespace {

// Collects items that share a kernel into its parameter, and launches when that is full.
class SharedLaunch {
 public:
  SharedLaunch(std::shared_ptr<const GeneratedKernel> kernel, int parameter_bytes, cudaStream_t stream)
      : kernel_(std::move(kernel)), stream_(stream), words_(parameter_bytes / 8) {}

  void add(const Geometry& geometry, const BindingFor<FusedTask>& binding) {
    const size_t size = geometry.words.size();
    if (1 + (words_[0] + 1) * size > words_.size() || blocks_ + geometry.blocks > INT32_MAX) launch();
    uint64_t* const item = &words_[1 + words_[0]++ * size];
    std::ranges::copy(geometry.words, item);
    item[kFirstBlock] = std::exchange(blocks_, blocks_ + geometry.blocks);
    for (size_t i = 0; const OperandForm& operand : geometry.form.operands) {
      item[operand.word] +=
          binding.data[i] != nullptr ? reinterpret_cast<uintptr_t>(binding.data[i]) : binding.value[i];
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
  const auto another = &prepared == &fused_->prepared() ? nullptr : std::make_unique<PassKernels>(prepared);
  const auto& [geometry, kernel] = (another ? *another : fused_->kernels()).choose(binding, 0);
  if (kernel == nullptr) return run_step_by_step(*this, prepared.task, binding);
  SharedLaunch alone(kernel, geometry.form.parameter_bytes(), stream_);
  alone.add(geometry, binding);
  alone.launch();
}

FusedRunner::FusedRunner(const Prepared<FusedTask>& prepared) : prepared_(prepared) {
  if (prepared.task.length() > 0) kernels_ = std::make_shared<PassKernels>(prepared);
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
  size_t bytes = 8;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedTask& task = items[i].runner->prepared().task;
    if (task.length() == 0) continue;
    bind_item(backend, task, items[i].data, bindings[i], i);
    footprint.add(task, bindings[i]);
    bytes += items[i].runner->kernels().bytes_in_batch();
  }
  const bool keeps_order = items.size() == 1 || !footprint.are_independent();
  const int batch_bytes = bytes <= kShortBatchBytes ? kShortBatchBytes : kLongBatchBytes;

  std::map<const GeneratedKernel*, SharedLaunch> launches;
  for (size_t i = 0; i < items.size(); ++i) {
    const FusedRunner& runner = *items[i].runner;
    if (runner.prepared().task.length() == 0) continue;
    const bool may_share = !keeps_order && !must_copy_any(runner.prepared().task, bindings[i]);
    const PassKernels::Choice* choice =
        may_share ? &runner.kernels().choose(bindings[i], batch_bytes) : nullptr;
    if (choice != nullptr && choice->kernel != nullptr) {
      launches.try_emplace(choice->kernel.get(), choice->kernel, batch_bytes, stream)
          .first->second.add(choice->geometry, bindings[i]);
    } else {
      backend.set_fused(runner);
      run_bound(backend, runner.prepared(), bindings[i]);
    }
  }
  for (auto& [kernel, each] : launches) each.launch();
}

}  // namespace dyad::detail::gpu
