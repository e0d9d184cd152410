// The functions of dyad.h. They turn exceptions into a status and a message.
#include <dyad/dyad.h>
#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "cpu/execute.h"
#include "cpu/target.h"
#include "cpu/threads.h"
#include "cuda/execute.h"
#include "cuda/memory.h"
#include "engine/op_lookup.h"
#include "engine/shape_info_builder.h"

namespace {

using namespace dyad::detail;

// A fixed buffer, so that reporting a failed allocation needs none.
thread_local std::array<char, 2048> last_error;

[[gnu::noinline]] int report(const std::exception& error) {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message_of(error)));
  return status_of(error);
}

template <class Work>
[[gnu::always_inline]] inline int guarded(Work work) noexcept {
  try {
    work();
    return DYAD_OK;
  } catch (const std::exception& error) {
    return report(error);
  }
}

BatchRequest batch_of(const Op& op, const dyad_operands* items, int count, GivenExtras extras) {
  if (count < 0) refuse(op.id, fmt::format("a batch cannot have {} items", count));
  if (count > 0 && items == nullptr) refuse(op.id, "the list of items is null");
  return {{items, static_cast<size_t>(count)}, extras};
}

}  // namespace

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
    cpu::execute(require_op(family, op_num),
                 request_of({x, x_shape_info, y, y_shape_info, z, z_shape_info}, {extra, extra_count}));
  });
}

int dyad_cuda_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
                   const int64_t* y_shape_info, void* z, const int64_t* z_shape_info, const double* extra,
                   int extra_count, void* cuda_stream) {
  return guarded([&] {
    gpu::execute(require_op(family, op_num),
                 request_of({x, x_shape_info, y, y_shape_info, z, z_shape_info}, {extra, extra_count}),
                 static_cast<cudaStream_t>(cuda_stream));
  });
}

int dyad_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                    void* z, const int64_t* z_shape_info) {
  return guarded([&] { cpu::execute_fused({inputs, input_count, steps, step_count, z, z_shape_info}); });
}

int dyad_cuda_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                         void* z, const int64_t* z_shape_info, void* cuda_stream) {
  return guarded([&] {
    gpu::execute_fused({inputs, input_count, steps, step_count, z, z_shape_info},
                       static_cast<cudaStream_t>(cuda_stream));
  });
}

int dyad_exec_batch(int family, int op_num, const dyad_operands* items, int item_count, const double* extra,
                    int extra_count) {
  return guarded([&] {
    const Op& op = require_op(family, op_num);
    cpu::execute_batch(op, batch_of(op, items, item_count, {extra, extra_count}));
  });
}

int dyad_cuda_exec_batch(int family, int op_num, const dyad_operands* items, int item_count,
                         const double* extra, int extra_count, void* cuda_stream) {
  return guarded([&] {
    const Op& op = require_op(family, op_num);
    gpu::execute_batch(op, batch_of(op, items, item_count, {extra, extra_count}),
                       static_cast<cudaStream_t>(cuda_stream));
  });
}

int dyad_cuda_synchronize(void* cuda_stream) {
  return guarded([&] { gpu::synchronize(static_cast<cudaStream_t>(cuda_stream)); });
}

int dyad_cuda_load_kernels() { return guarded(gpu::load_all_kernels); }

int dyad_cuda_trim_memory() { return guarded(gpu::trim_pool); }

const char* dyad_last_error() { return last_error.data(); }

void dyad_set_threads(int count) { cpu::set_thread_limit(count); }

int dyad_threads() { return cpu::thread_limit(); }

const char* dyad_cpu_target() { return cpu::target().name; }
