// Takes the place of this folder in a build without nvcc.

#include "cuda/execute.h"
#include "cuda/memory.h"

namespace dyad::detail::gpu {
namespace {

[[noreturn]] void report_absence() {
  throw Error(DYAD_DEVICE_ERROR,
              "this build of Dyad has no CUDA support; build it again with nvcc on the PATH");
}

}  // namespace

void execute(const Request& /*request*/, cudaStream_t /*stream*/) { report_absence(); }

void execute(const FusedRequest& /*request*/, cudaStream_t /*stream*/) { report_absence(); }

void execute(const BatchRequest& /*request*/, cudaStream_t /*stream*/) { report_absence(); }

void execute_legacy(const Request& /*request*/, cudaStream_t /*stream*/, const GpuKernels* /*custom*/) {
  report_absence();
}

void synchronize(cudaStream_t /*stream*/) { report_absence(); }

}  // namespace dyad::detail::gpu

namespace dyad::detail {

std::vector<std::string> describe_gpus() { gpu::report_absence(); }

void* gpu_allocate(size_t /*bytes*/, cudaStream_t /*stream*/) { gpu::report_absence(); }

void gpu_release(void* /*data*/, cudaStream_t /*stream*/) noexcept {}

void gpu_copy(void* /*to*/, const void* /*from*/, size_t /*bytes*/, cudaStream_t /*stream*/) {
  gpu::report_absence();
}

}  // namespace dyad::detail
