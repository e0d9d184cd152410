// Where the legacy classes enter the compiled library: src/api/legacy_entry.cpp. Each throws dyad::Error.
#pragma once

#include <dyad/error.h>
#include <loops/cuda/stream_type.h>
#include <loops/legacy_ops.h>
#include <loops/plan/request.h>
#include <loops/row_kernel.h>

namespace dyad::detail {

// Launches the kernels that a caller's nvcc built for its own OpType; see cuda/pairwise_kernels.cuh.
struct GpuKernels;

enum class Table : uint8_t { Pairwise, Scalar, Broadcast };

// An op as legacy_ops.h numbers it.
struct OpNum {
  Table table;
  Family family;
  int number;
};

// A `custom` kernel that is not null runs in place of the op.
DYAD_EXPORT void exec_shaped(OpNum op, const Request& request, Range range, RowKernel custom);
DYAD_EXPORT void exec_strided(OpNum op, const StridedRequest& request, Range range, RowKernel custom);
DYAD_EXPORT void exec_on_threads(OpNum op, const Request& request, RowKernel custom);
DYAD_EXPORT void exec_tads(OpNum op, const TadRequest& request, sd::LoopKind::Kind kind, Range range,
                           RowKernel custom);
DYAD_EXPORT void exec_on_gpu(OpNum op, const Request& request, cudaStream_t stream, const GpuKernels* custom);
DYAD_EXPORT void exec_tads_on_gpu(OpNum op, const TadRequest& request, cudaStream_t stream,
                                  const GpuKernels* custom);

}  // namespace dyad::detail
