#include "cuda/runtime.h"

#include <cuda_runtime_api.h>
#include <dyad/error.h>
#include <fmt/format.h>

#include "cuda/context.h"
#include "cuda/driver.h"

namespace dyad::detail::gpu {

void require_success(int status, const char* action) {
  const auto error = static_cast<cudaError_t>(status);
  if (error == cudaSuccess) [[likely]]
    return;
  // CUDA reports a missing driver as one that is too old.
  int version = 0;
  if (cudaDriverGetVersion(&version) == cudaSuccess && version == 0)
    throw Error(DYAD_DEVICE_ERROR, "there is no usable CUDA GPU or driver: no NVIDIA driver is installed");
  if (error == cudaErrorInsufficientDriver) {
    constexpr int kMajor = CUDART_VERSION / 1000;
    constexpr const char* kLeast = kMajor == 12 ? " (525 or later)" : kMajor == 13 ? " (580 or later)" : "";
    throw Error(DYAD_DEVICE_ERROR,
                fmt::format("there is no usable CUDA GPU or driver: the NVIDIA driver is for CUDA {}.{}, but "
                            "this build of Dyad needs one for CUDA {}{}",
                            version / 1000, version % 1000 / 10, kMajor, kLeast));
  }
  const bool no_gpu = error == cudaErrorNoDevice || error == cudaErrorStubLibrary;
  const std::string what =
      no_gpu ? "there is no usable CUDA GPU or driver" : fmt::format("CUDA failed to {}", action);
  throw Error(error == cudaErrorMemoryAllocation ? DYAD_OUT_OF_MEMORY : DYAD_DEVICE_ERROR,
              fmt::format("{}: {} ({})", what, cudaGetErrorString(error), cudaGetErrorName(error)));
}

int current_device() {
  int device = 0;
  require_success(cudaGetDevice(&device), "find the current device");
  return device;
}

void* look_up_in_driver(const char* name) {
  constexpr unsigned kVersion = 12000;  // of the function's signature
  void* found = nullptr;
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, &found, kVersion, cudaEnableDefault, nullptr);
  require_success(status == cudaSuccess && found == nullptr ? cudaErrorInsufficientDriver : status,
                  "reach the driver");
  return found;
}

CUfunc_st* load_kernel(KernelLoader loader) {
  CUfunction kernel = nullptr;
  require_success(loader(&kernel), "load a kernel");
  return kernel;
}

void launch_kernel(CUfunc_st* kernel, bool starts_early, const void* job, const Launch& launch) {
  CUlaunchAttribute early_start{};
  early_start.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early_start.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{
      launch.blocks,         1, 1, launch.threads, 1, 1, launch.shared_bytes, launch.stream, &early_start,
      starts_early ? 1U : 0U};
  require_success(driver().launch(&config, kernel, const_cast<void**>(&job), nullptr), "launch a kernel");
}

void launch_kernel(KernelLoader loader, const void* job, const Launch& launch) {
  CUfunc_st* const kernel = load_kernel(loader);
  // A kernel that was built for an older GPU also runs on a newer one, but has no wait in it.
  int built_for = 0;
  if (current_context().can_start_early)
    driver().describe_kernel(&built_for, CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel);
  launch_kernel(kernel, built_for >= kFirstEarlyArchitecture, job, launch);
}

// A failure here means that there is no GPU, which the call that follows reports.
void RelaxedCapture::exchange_mode() {
  auto mode = static_cast<cudaStreamCaptureMode>(other_mode_);
  cudaThreadExchangeStreamCaptureMode(&mode);
  other_mode_ = mode;
}

RelaxedCapture::RelaxedCapture() : other_mode_(cudaStreamCaptureModeRelaxed) { exchange_mode(); }

}  // namespace dyad::detail::gpu
