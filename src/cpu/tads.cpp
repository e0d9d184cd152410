#include "cpu/tads.h"

#include "cpu/execute.h"
#include "cpu/scratch.h"
#include "engine/host_memory.h"

namespace dyad::detail::cpu {

TadDevice tad_device(RowKernel custom) {
  thread_scratch();  // It may fail, so it comes before the first TAD is written.
  const auto run = [custom](const Op& op, const Request& request, const Range* range) {
    if (op.id == kCustomOpId || !try_shortcut(op.id, request, range))
      prepare_and_run(op, request, range, custom);
  };
  const auto allocate = [](size_t bytes) {
    return std::shared_ptr<void>(allocate_on_host(bytes, "results that overlap an input"));
  };
  return {run, allocate};
}

}  // namespace dyad::detail::cpu
