#include "cuda/streams.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "cuda/context.h"
#include "cuda/device_scope.h"
#include "cuda/runtime.h"
#include "engine/errors.h"

namespace dyad::detail::gpu {

void make_stream(cudaStream_t* stream) {
  require_success(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), "create a stream");
}

CreatedStream create_stream(int ordinal) {
  const DeviceScope any_gpu;
  int count = 0;
  require_success(cudaGetDeviceCount(&count), "count the GPUs");
  if (ordinal < 0 || ordinal >= count)
    refuse(fmt::format("there is no GPU {}; the GPUs are 0 to {}", ordinal, count - 1));
  const DeviceScope scope(ordinal);
  CreatedStream stream{nullptr, current_context().id};
  make_stream(&stream.handle);
  return stream;
}

// NOLINTNEXTLINE(bugprone-exception-escape): release_in catches what its lambda throws
void destroy_stream(CreatedStream stream) noexcept {
  const auto destroy = [&] {
    current_context().dropped.free_in_order(stream.handle);
    cudaStreamDestroy(stream.handle);
  };
  release_in(stream.context, destroy, [] {});  // A context takes its streams with it.
}

StreamId id_of(cudaStream_t stream) {
  StreamId id = 0;
  require_success(cudaStreamGetId(stream, &id), "query the stream");
  return id;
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

bool is_outside_captures(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &capture) == cudaSuccess && capture == cudaStreamCaptureStatusNone;
}

cudaStream_t anchor_stream(int anchor) {
  Context& context = current_context();
  return context.made_once(context.anchors.at(anchor), make_stream);
}

}  // namespace dyad::detail::gpu
