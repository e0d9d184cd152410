#include "cuda/runtime.h"

#include <cuda_runtime_api.h>
#include <dyad/error.h>
#include <fmt/format.h>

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

int device_attribute(int name) {
  int value = 0;
  require_success(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(name), current_device()),
                  "describe the device");
  return value;
}

namespace {

// A failure here means that there is no GPU, which the call that follows reports.
int exchange_capture_mode(int mode) {
  auto exchanged = static_cast<cudaStreamCaptureMode>(mode);
  cudaThreadExchangeStreamCaptureMode(&exchanged);
  return exchanged;
}

}  // namespace

RelaxedCapture::RelaxedCapture() : previous_mode_(exchange_capture_mode(cudaStreamCaptureModeRelaxed)) {}
RelaxedCapture::~RelaxedCapture() { exchange_capture_mode(previous_mode_); }

}  // namespace dyad::detail::gpu
