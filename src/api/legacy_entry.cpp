// The exported functions behind the legacy classes.
#include <loops/entry.h>

#include "cpu/execute.h"
#include "cpu/tads.h"
#include "cuda/execute.h"
#include "engine/op_lookup.h"

namespace dyad::detail {
namespace {

const Op& op_for(OpNum op, bool is_custom) { return is_custom ? kCustomOp : require_op(op); }

}  // namespace

void exec_shaped(OpNum op, const Request& request, Range range, RowKernel custom) {
  if (custom != nullptr) [[unlikely]]
    return cpu::execute(custom, request, range);
  cpu::execute(require_op(op), request, range);
}

void exec_strided(OpNum op, const StridedRequest& request, Range range, RowKernel custom) {
  if (custom != nullptr) [[unlikely]]
    return cpu::execute(custom, request, range);
  cpu::execute(require_op(op), request, range);
}

void exec_on_threads(OpNum op, const Request& request, RowKernel custom) {
  if (custom != nullptr) return cpu::prepare_and_run(kCustomOp, request, nullptr, custom);
  cpu::execute(require_op(op), request);
}

void exec_tads(OpNum op, const TadRequest& request, sd::LoopKind::Kind kind, Range range, RowKernel custom) {
  const Op& found = op_for(op, custom != nullptr);
  if (kind > sd::LoopKind::COMMON) return run_loop_kind(found, request, kind, range, cpu::tad_device(custom));
  run_tads(found, request, &range, cpu::tad_device(custom));
}

void exec_tads_on_gpu(OpNum op, const TadRequest& request, cudaStream_t stream, const GpuKernels* custom) {
  gpu::execute_tads(op_for(op, custom != nullptr), request, stream, custom);
}

void exec_on_gpu(OpNum op, const Request& request, cudaStream_t stream, const GpuKernels* custom) {
  gpu::execute_legacy(op_for(op, custom != nullptr), request, stream, custom);
}

}  // namespace dyad::detail
