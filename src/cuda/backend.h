// The GPU as engine/run.h sees it. It lives for one call.
#pragma once

#include <loops/cuda/job.h>

#include "cuda/device_scope.h"
#include "cuda/execute.h"
#include "cuda/faults.h"
#include "cuda/locator.h"
#include "cuda/runtime.h"
#include "engine/fused_task.h"
#include "engine/run.h"

namespace dyad::detail::gpu {

// Which parts of a legacy request only a kernel can read.
struct DeviceParts {
  bool shape_info[kOperandCount] = {};
  bool extras = false;
  // A call on TADs has the splitter's views as its shape infos. The host may have a guess at those.
  const TadNotes* tads = nullptr;
  const int64_t* guessed_view[kOperandCount] = {};
};

class FusedRunner;

class Backend {
 public:
  // `custom` has the kernels for a task of kCustomOp. Throws a fault that an earlier kernel found.
  explicit Backend(cudaStream_t stream, const GpuKernels* custom = nullptr)
      : stream_(stream), custom_(custom), locator_(stream) {
    report_earlier_fault(stream);
  }

  // Refuses data that a kernel could not reach, except an input of one element, which it passes by value.
  template <class Task>
  void place(const Task& task, BindingFor<Task>& binding) {
    for (int i = 0; i < task.count(); ++i) {
      if (binding.data[i] == nullptr || (known.trusts_devices && task.operand[i].length > 1)) continue;
      const bool is_constant = (known.constants >> i & 1) != 0;
      const Memory memory = is_constant ? Memory::Pageable : locator_.memory_of(binding.data[i]);
      if (memory == Memory::Device || memory == Memory::Pinned) continue;
      if (i >= task.z() || memory != Memory::Pageable || task.operand[i].length != 1)
        refuse(task, describe(memory, operand_name(task, i)));
      binding.value[i] = bits_at(binding.data[i], task.operand[i].type);
      binding.data[i] = nullptr;
    }
  }

  [[nodiscard]] StreamBuffer allocate(size_t bytes, std::string_view /*purpose*/) const {
    return allocate_buffer(bytes, stream_);
  }
  void launch(const Prepared<PairwiseTask>& prepared, const Binding& binding) const;
  void launch(const Prepared<FusedTask>& prepared, const BindingFor<FusedTask>& binding) const;

  // Launches a request that the host cannot check, from a guess if it has one. The task need not have its
  // shapes.
  void launch_unchecked(const PairwiseTask& task, const Binding& binding, const Request& request,
                        const DeviceParts& on_device) const;

  // A caller sets those of these that its task has.
  KnownMemory known;
  GivenExtras extras;  // A kernel that plans for itself reads them again.
  bool extras_are_on_device = false;
  const FusedRunner* fused = nullptr;  // This is the runner of a fused task as it was prepared.

  [[nodiscard]] Locator& locator() { return locator_; }

 private:
  [[nodiscard]] const GpuKernels& kernels_of(const KernelCall& call) const;
  // These two return false to leave the call to a kernel that plans for itself. If the plan comes from a
  // guess, `guessed` has that.
  [[nodiscard]] bool launch_planned(const Prepared<PairwiseTask>& prepared, const Binding& binding,
                                    GuessedJob* guessed) const;
  [[nodiscard]] bool launch_guessed(const PairwiseTask& task, const Binding& binding,
                                    const DevicePlannedJob& job) const;
  // Hands a task that the host has checked to launch_unchecked, for its extras or its many axes.
  void launch_restated(const PairwiseTask& task, const Binding& binding) const;

  DeviceScope scope_;
  cudaStream_t stream_;
  const GpuKernels* custom_;
  Locator locator_;
};

bool has_device_extras(Locator& locator, const Op& op, const Request& request);

// A call with shape infos on the device. The host checks it as if on single elements, and places its data.
struct ShapelessCall {
  ShapelessCall(Backend& backend, const Op& op, const Request& request, const DeviceParts& on_device);

  PairwiseTask task;
  Binding binding{};
};

}  // namespace dyad::detail::gpu
