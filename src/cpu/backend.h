// The CPU as engine/run.h sees it.
#pragma once

#include "cpu/row_runner.h"
#include "engine/fused_task.h"
#include "engine/host_memory.h"
#include "engine/run.h"

namespace dyad::detail::cpu {

class FusedRunner;

struct Backend {
  Threads threads;
  RowKernel custom = nullptr;  // This is the kernel for a task of kCustomOp.

  const FusedRunner* fused = nullptr;  // This is the runner of a fused task as it was prepared.

  // A CPU cannot tell what it can reach.
  static void place(const auto& /*task*/, auto& /*binding*/) {}
  static HostMemory allocate(size_t bytes, std::string_view purpose) {
    return allocate_on_host(bytes, purpose);
  }
  void launch(const Prepared<PairwiseTask>& prepared, const Binding& binding) const;
  void launch(const Prepared<FusedTask>& prepared, const BindingFor<FusedTask>& binding) const;
};

}  // namespace dyad::detail::cpu
