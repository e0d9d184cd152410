#include <dyad/detail/request.h>
#include <dyad/dyad.h>

#include <array>
#include <cstdio>

#include "core/errors.h"
#include "cpu/execute.h"
#include "cpu/shortcut.h"
#include "cpu/target.h"
#include "cpu/threads.h"
#include "cuda/execute.h"

namespace {

using namespace dyad::detail;

// A fixed buffer, so that reporting a failed allocation needs none.
thread_local std::array<char, 2048> last_error;

template <class Work>
int guarded(Work work) noexcept {
  try {
    work();
    return DYAD_OK;
  } catch (const std::exception& error) {
    static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message_of(error)));
    return status_of(error);
  }
}

}  // namespace

int dyad_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
              const int64_t* y_shape_info, void* z, const int64_t* z_shape_info, const double* extra,
              int extra_count) {
  const auto request = [&] {
    return untyped_request(family, op_num, {x, x_shape_info, y, y_shape_info, z, z_shape_info}, extra,
                           extra_count);
  };
  if (cpu::try_shortcut(request(), nullptr)) return DYAD_OK;
  return guarded([&] { cpu::execute(request()); });
}

int dyad_cuda_exec(int family, int op_num, const void* x, const int64_t* x_shape_info, const void* y,
                   const int64_t* y_shape_info, void* z, const int64_t* z_shape_info, const double* extra,
                   int extra_count, void* cuda_stream) {
  return guarded([&] {
    gpu::execute(untyped_request(family, op_num, {x, x_shape_info, y, y_shape_info, z, z_shape_info}, extra,
                                 extra_count),
                 static_cast<cudaStream_t>(cuda_stream));
  });
}

int dyad_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                    void* z, const int64_t* z_shape_info) {
  return guarded([&] {
    cpu::execute(FusedRequest{inputs, input_count, steps, step_count, z, z_shape_info});
  });
}

int dyad_cuda_exec_fused(const dyad_input* inputs, int input_count, const dyad_step* steps, int step_count,
                         void* z, const int64_t* z_shape_info, void* cuda_stream) {
  return guarded([&] {
    gpu::execute(FusedRequest{inputs, input_count, steps, step_count, z, z_shape_info},
                 static_cast<cudaStream_t>(cuda_stream));
  });
}

int dyad_exec_batch(int family, int op_num, const dyad_operands* items, int item_count, const double* extra,
                    int extra_count) {
  return guarded([&] { cpu::execute(BatchRequest{family, op_num, items, item_count, extra, extra_count}); });
}

int dyad_cuda_exec_batch(int family, int op_num, const dyad_operands* items, int item_count,
                         const double* extra, int extra_count, void* cuda_stream) {
  return guarded([&] {
    gpu::execute(BatchRequest{family, op_num, items, item_count, extra, extra_count},
                 static_cast<cudaStream_t>(cuda_stream));
  });
}

int dyad_cuda_synchronize(void* cuda_stream) {
  return guarded([&] { gpu::synchronize(static_cast<cudaStream_t>(cuda_stream)); });
}

const char* dyad_last_error() { return last_error.data(); }

void dyad_set_threads(int count) { cpu::set_thread_limit(count); }

int dyad_threads() { return cpu::thread_limit(); }

const char* dyad_cpu_target() { return cpu::target().name; }
