// The exported functions behind the legacy classes.
#include <loops/entry.h>

#include "cpu/execute.h"
#include "cuda/execute.h"
#include "engine/op_lookup.h"

namespace dyad::detail {
namespace {

const Op& op_for(OpNum op) { return require_op(static_cast<int>(op.family), op.number); }

}  // namespace

void exec_shaped(OpNum op, const Request& request, Range range, RowKernel custom) {
  if (custom != nullptr) [[unlikely]]
    return cpu::execute(custom, request, range);
  cpu::execute(op_for(op), request, range);
}

void exec_strided(OpNum op, const StridedRequest& request, Range range, RowKernel custom) {
  if (custom != nullptr) [[unlikely]]
    return cpu::execute(custom, request, range);
  cpu::execute(op_for(op), request, range);
}

void exec_on_gpu(OpNum op, const Request& request, cudaStream_t stream, const GpuKernels* custom) {
  gpu::execute_legacy(custom != nullptr ? kCustomOp : op_for(op), request, stream, custom);
}

}  // namespace dyad::detail
