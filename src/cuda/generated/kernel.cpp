#include "cuda/generated/kernel.h"

#include <cuda_runtime_api.h>

#include "cuda/context.h"
#include "cuda/driver.h"
#include "cuda/generated/ptx.h"
#include "cuda/runtime.h"
#include "fusion/bytecode.h"
#include "fusion/code_cache.h"

namespace dyad::detail::gpu {
namespace {

bool cannot_compile(CUresult status) {
  return status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND || status == CUDA_ERROR_JIT_COMPILATION_DISABLED ||
         status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION || status == CUDA_ERROR_INVALID_PTX ||
         status == CUDA_ERROR_NO_BINARY_FOR_GPU;
}

// CUDA deletes the pointer on a thread of its own, which may not call CUDA. It is never the kernel's last
// owner, since the cache keeps a kernel that has another.
void keep_alive_in_graph(const std::shared_ptr<const GeneratedKernel>& kernel, cudaStream_t stream) {
  using Owner = std::shared_ptr<const GeneratedKernel>;
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  require_success(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), "describe a capture");
  if (status != cudaStreamCaptureStatusActive) return;
  auto owner = std::make_unique<Owner>(kernel);
  cudaUserObject_t object = nullptr;
  const auto release = [](void* pointer) { delete static_cast<Owner*>(pointer); };
  require_success(cudaUserObjectCreate(&object, owner.get(), release, 1, cudaUserObjectNoDestructorSync),
                  "give a graph its kernel");
  static_cast<void>(owner.release());
  require_success(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove),
                  "give a graph its kernel");
}

}  // namespace

GeneratedKernel::GeneratedKernel(const FusedTask& task, const KernelForm& form)
    : threads_(form.threads), starts_early_(form.starts_early) {
  const std::string ptx = write_ptx(task, form);
  const RelaxedCapture relaxed;
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction in_this_context = nullptr;
  CUresult status = driver().load_library(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  if (status == CUDA_SUCCESS) library_.reset(library);
  if (status == CUDA_SUCCESS) status = driver().find_kernel(&kernel, library, kGeneratedKernelName);
  // The driver may put off compiling until now.
  if (status == CUDA_SUCCESS) status = driver().load_kernel(&in_this_context, kernel);
  if (cannot_compile(status)) return;
  require_success(status, "compile a formula");
  kernel_ = kernel;
}

// The driver waits for the launches that are still queued.
void GeneratedKernel::Unload::operator()(CUlib_st* library) const {
  const RelaxedCapture relaxed;
  driver().unload_library(library);
}

std::shared_ptr<const GeneratedKernel> GeneratedKernel::shared(const FusedTask& task,
                                                               const KernelForm& form) {
  if (must_run_steps()) return nullptr;
  using Kernels = CodeCache<GeneratedKernel, kMostKeptKernels>;
  const Context& context = current_context();  // The driver needs this thread to have one.
  std::string key = key_of_steps(task);
  form.append_to(key);
  if (context.loads_no_more && !Kernels::has(key)) return nullptr;
  auto kernel = Kernels::find_or_make(key, task, form);
  return kernel->kernel_ != nullptr ? kernel : nullptr;
}

void launch_generated(const std::shared_ptr<const GeneratedKernel>& kernel, int64_t blocks,
                      const void* parameter, cudaStream_t stream) {
  keep_alive_in_graph(kernel, stream);
  launch_kernel(reinterpret_cast<CUfunction>(kernel->kernel_), kernel->starts_early_, parameter,
                {stream, static_cast<unsigned>(blocks), 0, kernel->threads_});
}

}  // namespace dyad::detail::gpu
