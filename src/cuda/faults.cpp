#include "cuda/faults.h"

#include <cuda_runtime_api.h>

#include <memory>

#include "cuda/device_scope.h"
#include "cuda/execute.h"
#include "cuda/runtime.h"
#include "engine/errors.h"

namespace dyad::detail::gpu {
namespace {

// Unlike its handle, this is never reused, and tells threads' default streams apart.
unsigned long long owner_of(cudaStream_t stream) {
  unsigned long long id = 0;
  require_success(cudaStreamGetId(stream, &id), "query the stream");
  return id + FaultLog::kAnyStream + 1;
}

template <class T>
void clear_on_device(T& field, cudaStream_t stream) {
  require_success(cudaMemsetAsync(&field, 0, sizeof field, stream), "clear Dyad's error log");
}

// Moves every stream's fault to the host, so that those of streams that are gone take up no room in the log.
void collect_faults(Context& context, cudaStream_t stream) {
  FaultLog& on_device = *context.log;
  bool has_news = false;
  copy_bytes(&has_news, &on_device.has_news, sizeof has_news, stream);
  if (!has_news) return;

  clear_on_device(on_device.has_news, stream);
  const auto log = std::make_unique<FaultLog>();
  copy_bytes(log.get(), &on_device, sizeof on_device, stream);
  for (int i = 0; i < FaultLog::kSize; ++i) {
    const FaultLog::Entry& entry = log->entry[i];
    if (!entry.complete) continue;
    context.collected_faults.try_emplace(entry.owner, entry);
    // The owner goes last, since a free entry may be claimed at once.
    clear_on_device(on_device.entry[i].complete, stream);
    clear_on_device(on_device.entry[i].owner, stream);
  }
  require_success(cudaStreamSynchronize(stream), "clear Dyad's error log");
}

}  // namespace

FaultRecorder fault_recorder_for(Context& context, cudaStream_t stream) {
  // A graph runs on any stream.
  const FaultRecorder recorder{fault_log(context),
                               is_capturing(stream) ? FaultLog::kAnyStream : owner_of(stream)};
  if (stream != nullptr && !context.other_streams_can_fault) context.other_streams_can_fault = true;
  return recorder;
}

void synchronize(cudaStream_t stream) {
  const DeviceScope scope;
  const RelaxedCapture relaxed;
  require_success(cudaStreamSynchronize(stream), "finish the stream's work");
  Context& context = current_context();
  if (context.log == nullptr) return;
  // The null stream does not wait for a non-blocking one.
  if (stream == nullptr && context.other_streams_can_fault)
    require_success(cudaDeviceSynchronize(), "finish the GPU's work");

  const std::lock_guard lock(context.collecting);
  collect_faults(context, stream);
  auto& faults = context.collected_faults;
  if (faults.empty()) return;
  auto found = stream == nullptr ? faults.begin() : faults.find(owner_of(stream));
  if (found == faults.end()) found = faults.find(FaultLog::kAnyStream);
  if (found == faults.end()) return;
  const FaultLog::Entry entry = found->second;
  faults.erase(found);
  throw_if(entry.fault, entry.op);
}

}  // namespace dyad::detail::gpu
