#include "cuda/streams.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "cuda/context.h"
#include "cuda/device_scope.h"
#include "cuda/runtime.h"
#include "engine/errors.h"

namespace dyad::detail::gpu {

cudaStream_t create_stream(int ordinal) {
  const DeviceScope any_gpu;
  int count = 0;
  require_success(cudaGetDeviceCount(&count), "count the GPUs");
  if (ordinal < 0 || ordinal >= count)
    refuse(fmt::format("there is no GPU {}; the GPUs are 0 to {}", ordinal, count - 1));
  const DeviceScope scope(ordinal);
  cudaStream_t stream = nullptr;
  require_success(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return stream;
}

void destroy_stream(cudaStream_t stream, int ordinal) noexcept {
  release_on(ordinal, [stream] { cudaStreamDestroy(stream); });
}

void order_streams(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event = nullptr;
  require_success(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "order two streams");
  const std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> owner(event, cudaEventDestroy);
  require_success(cudaEventRecord(event, earlier), "order two streams");
  require_success(cudaStreamWaitEvent(later, event, 0), "order two streams");
}

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  require_success(cudaStreamIsCapturing(stream, &capture), "query the stream");
  return capture != cudaStreamCaptureStatusNone;
}

cudaStream_t anchor_stream(int anchor) {
  Context& context = current_context();
  return context.made_once(context.anchors.at(anchor), [](cudaStream_t* stream) {
    require_success(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), "create a stream");
  });
}

}  // namespace dyad::detail::gpu
