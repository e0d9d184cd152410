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
  if (int version = 0; cudaDriverGetVersion(&version) == cudaSuccess && version == 0)
    throw Error(DYAD_DEVICE_ERROR, "there is no usable CUDA GPU or driver: no NVIDIA driver is installed");
  const bool no_gpu =
      error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary;
  const std::string what =
      no_gpu ? "there is no usable CUDA GPU or driver" : fmt::format("CUDA failed to {}", action);
  throw Error(error == cudaErrorMemoryAllocation ? DYAD_OUT_OF_MEMORY : DYAD_DEVICE_ERROR,
              fmt::format("{}: {} ({})", what, cudaGetErrorString(error), cudaGetErrorName(error)));
}

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  require_success(cudaStreamIsCapturing(stream, &capture), "query the stream");
  return capture != cudaStreamCaptureStatusNone;
}

int device_attribute(int name) {
  int device = 0;
  int value = 0;
  require_success(cudaGetDevice(&device), "find the current device");
  require_success(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(name), device),
                  "describe the device");
  return value;
}

unsigned resident_blocks(int most_each, int shared_bytes) {
  const int each =
      smaller(most_each, device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / shared_bytes);
  return static_cast<unsigned>(each * device_attribute(cudaDevAttrMultiProcessorCount));
}

}  // namespace dyad::detail::gpu
