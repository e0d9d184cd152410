#include "cuda/faults.h"

#include <cuda_runtime_api.h>

#include <memory>

#include "cuda/device_scope.h"
#include "cuda/execute.h"
#include "cuda/runtime.h"
#include "engine/errors.h"

namespace dyad::detail::gpu {
namespace {

// Only a process that has given a kernel a recorder needs to look for faults.
std::atomic<bool> kernels_can_fault = false;

unsigned long long owner_of(cudaStream_t stream) { return id_of(stream) + FaultLog::kAnyStream + 1; }

template <class T>
void clear_on_device(T& field, cudaStream_t stream) {
  require_success(cudaMemsetAsync(&field, 0, sizeof field, stream), "clear Dyad's error log");
}

// A stream that is gone never asks for its fault. So past a limit, the oldest stream's fault goes to any
// stream.
void keep(Context& context, const FaultLog::Entry& entry) {
  auto& faults = context.collected_faults;
  faults.try_emplace(entry.owner, entry);
  if (std::ssize(faults) <= FaultLog::kSize) return;
  const auto oldest = faults.extract(faults.upper_bound(FaultLog::kAnyStream));
  faults.try_emplace(FaultLog::kAnyStream, oldest.mapped());
}

// Moves every stream's fault to the host, on a stream that waits for none of the caller's work.
void collect_faults(Context& context) {
  const std::atomic_ref has_news(*context.has_news);
  if (!has_news) return;
  context.has_collected_faults = true;  // first, so that other threads always see one of the two flags
  has_news = false;

  auto* const stream = context.log_stream;
  FaultLog& on_device = *context.log;
  const auto log = std::make_unique<FaultLog>();
  require_success(cudaMemcpyAsync(log.get(), &on_device, sizeof on_device, cudaMemcpyDeviceToHost, stream),
                  "read Dyad's error log");
  require_success(cudaStreamSynchronize(stream), "read Dyad's error log");
  for (int i = 0; i < FaultLog::kSize; ++i) {
    if (!log->entry[i].complete) continue;
    keep(context, log->entry[i]);
    // The owner goes last, since a free entry may be claimed at once.
    clear_on_device(on_device.entry[i].complete, stream);
    clear_on_device(on_device.entry[i].owner, stream);
  }
  require_success(cudaStreamSynchronize(stream), "clear Dyad's error log");
}

// Removes the owner's fault or a graph's. With no owner, it removes any fault.
std::optional<FaultLog::Entry> take_fault(Context& context, std::optional<unsigned long long> owner) {
  const std::lock_guard lock(context.collecting);
  collect_faults(context);
  auto& faults = context.collected_faults;
  auto found = owner ? faults.find(*owner) : faults.begin();
  if (found == faults.end()) found = faults.find(FaultLog::kAnyStream);
  std::optional<FaultLog::Entry> entry;
  if (found != faults.end()) entry = faults.extract(found).mapped();
  context.has_collected_faults = !faults.empty();
  return entry;
}

bool may_have_faults(Context& context) {
  return std::atomic_ref(*context.has_news) || context.has_collected_faults;
}

}  // namespace

FaultRecorder fault_recorder_for(Context& context, cudaStream_t stream) {
  // A graph runs on any stream.
  const FaultRecorder recorder{context.log, context.has_news,
                               is_capturing(stream) ? FaultLog::kAnyStream : owner_of(stream)};
  if (!kernels_can_fault) kernels_can_fault = true;
  if (stream != nullptr && !context.other_streams_can_fault) context.other_streams_can_fault = true;
  return recorder;
}

void report_earlier_fault(cudaStream_t stream) {
  if (!kernels_can_fault) return;
  Context& context = current_context();
  if (!may_have_faults(context) || is_capturing(stream)) [[likely]]
    return;
  const RelaxedCapture relaxed;
  if (const auto entry = take_fault(context, owner_of(stream)))
    refuse(entry->op, "an earlier call wrote nothing, because " +
                          describe(entry->fault, operand_name(entry->fault.operand)));
}

void synchronize(cudaStream_t stream) {
  const DeviceScope scope;
  const RelaxedCapture relaxed;
  Context& context = current_context();
  context.dropped.free_in_order(stream);
  require_success(cudaStreamSynchronize(stream), "finish the stream's work");
  // The null stream does not wait for a non-blocking one.
  if (stream == nullptr && context.other_streams_can_fault)
    require_success(cudaDeviceSynchronize(), "finish the GPU's work");
  if (!may_have_faults(context)) return;
  const auto entry =
      stream == nullptr ? take_fault(context, std::nullopt) : take_fault(context, owner_of(stream));
  if (entry) throw_if(entry->fault, entry->op);
}

}  // namespace dyad::detail::gpu
