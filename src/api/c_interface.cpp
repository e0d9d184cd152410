// The functions of dyad.h for one op and the process's settings.
#include <dyad/dyad.h>
#include <fmt/format.h>

#include "api/status.h"
#include "cpu/execute.h"
#include "cpu/fused/loop.h"
#include "cpu/target.h"
#include "cpu/threads.h"
#include "cuda/execute.h"
#include "cuda/fused.h"
#include "cuda/memory.h"
#include "engine/op_lookup.h"
#include "engine/shape_info_builder.h"

using namespace dyad::detail;

int dyad_make_shape_info(int64_t type, int rank, const int64_t* extents, const int64_t* strides,
                         int64_t* shape_info) {
  return guarded([&] {
    const dyad::DType dtype = dtype_from_bits(type);
    if (dtype == dyad::DType::None) refuse(fmt::format("the type {:#x} is not a dyad_type", type));
    require_rank(rank);
    if (rank > 0 && extents == nullptr) refuse("the list of extents is null");
    if (shape_info == nullptr) refuse("the shape info to write is null");
    const std::span shape(extents, static_cast<size_t>(rank));
    const ShapeInfo info =
        strides == nullptr ? make_shape_info(dtype, shape) : make_shape_info(dtype, shape, strides);
    read_shape(info.data(), dtype, "the array");
    std::copy_n(info.begin(), word_count(info.data()), shape_info);
  });
}

int dyad_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
              const int64_t* y_shape_info, void* z, const int64_t* z_shape_info, const double* extra,
              int extra_count) {
  return guarded([&]() __attribute__((always_inline)) {
    const Op& op = require_op(family, op_num);
    cpu::execute(op,
                 request_of(op, {x, x_shape_info, y, y_shape_info, z, z_shape_info}, {extra, extra_count}));
  });
}

int dyad_cuda_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
                   const int64_t* y_shape_info, void* z, const int64_t* z_shape_info, const double* extra,
                   int extra_count, void* cuda_stream) {
  return guarded([&] {
    const Op& op = require_op(family, op_num);
    gpu::execute(op,
                 request_of(op, {x, x_shape_info, y, y_shape_info, z, z_shape_info}, {extra, extra_count}),
                 static_cast<cudaStream_t>(cuda_stream));
  });
}

int dyad_cuda_synchronize(void* cuda_stream) {
  return guarded([&] { gpu::synchronize(static_cast<cudaStream_t>(cuda_stream)); });
}

int dyad_cuda_load_kernels() { return guarded(gpu::load_all_kernels); }

int dyad_cuda_trim_memory() { return guarded(gpu::trim_pool); }

void dyad_set_threads(int count) { cpu::set_thread_limit(count); }

int dyad_threads() { return cpu::thread_limit(); }

const char* dyad_cpu_target() { return cpu::target().name; }

const char* dyad_cpu_formula_mode() { return cpu::generates_loops() ? "generated" : "steps"; }

const char* dyad_cuda_formula_mode() {
  const char* mode = nullptr;
  guarded([&] { mode = gpu::generates_kernels() ? "generated" : "steps"; });
  return mode;
}
