#include "cuda/tads.h"

#include <loops/cuda/tad_job.h>

#include "cuda/backend.h"
#include "cuda/execute.h"
#include "cuda/faults.h"
#include "engine/float_environment.h"
#include "engine/tads.h"

namespace dyad::detail::gpu {
namespace {

// Copies what is on the host into the job, and returns whether anything is on the device.
bool carry_host_parts(Locator& locator, TadJob& job) {
  TadRequest& request = job.request;
  for (TadBuffers* buffers : {&request.input, &request.z}) {
    if (buffers->shape_info == nullptr || buffers->offsets == nullptr) *buffers = {};
  }
  bool any_is_on_device = false;
  const auto is_on_host = [&](const void* part, size_t alignment, const char* name) {
    const bool on_device = is_on_device(locator, job.op.id, part, alignment, name);
    any_is_on_device = any_is_on_device || on_device;
    return part != nullptr && !on_device;
  };
  for (int i = 0; i < TadJob::kInfos; ++i) {
    const int64_t* info = TadJob::info_in(request, i);
    job.carries_info[i] = is_on_host(info, sizeof *info, "a shape info");
    if (job.carries_info[i]) std::copy_n(info, words_read(info[0]), job.info[i]);
  }
  job.carries_dimension = reads_axes(request) && is_on_host(request.dimension, sizeof(int), "dimension");
  if (job.carries_dimension) std::copy_n(request.dimension, request.dimension_length, job.dimension);

  bool has_host_offsets = false;
  for (const int64_t* offsets : {request.input.offsets, request.z.offsets})
    has_host_offsets = is_on_host(offsets, sizeof *offsets, "the list of TAD offsets") || has_host_offsets;
  if (has_host_offsets && any_is_on_device)
    refuse(job.op.id, "TAD offsets on the host need every shape info and TAD buffer on the host too");
  return any_is_on_device;
}

// The host checks all that needs no shape.
void check_types_and_data(Locator& locator, TadJob& job) {
  const Request& arrays = job.request.arrays;
  const Types types{arrays.stated[kX], arrays.stated[kY], arrays.stated[kZ]};
  throw_if(make_step(job.op, kX, kY, types, arrays.extras, job.step), job.op.id);
  job.has_device_extras = job.op.extras.count > 0 &&
                          is_on_device(locator, job.op.id, arrays.extras.values,
                                       static_cast<size_t>(size_of(arrays.extras.type)), "extraParams");
  if (!job.has_device_extras) {
    const DefaultFloatEnvironment environment;
    throw_if(read_params(job.op, types, arrays.extras, job.step.params), job.op.id);
  }
  for (int i = 0; i < kOperandCount; ++i) {
    if (arrays.data[i] == nullptr) continue;  // An empty array may have none.
    throw_if(check_pointer(arrays.data[i], arrays.stated[i], i), job.op.id);
    if (const Memory memory = locator.memory_of(arrays.data[i]); !is_reachable(memory))
      refuse(job.op.id, describe(memory, operand_name(i)));
  }
}

}  // namespace

void execute_tads(const Op& op, const TadRequest& request, cudaStream_t stream, const GpuKernels* custom,
                  TadLauncher custom_tads) {
  Backend backend(stream, custom);
  Locator& locator = backend.locator();
  const auto job = std::make_unique_for_overwrite<TadJob>();
  job->request = request;
  job->op = op;
  if (!carry_host_parts(locator, *job)) {
    const auto run_one = [&](const Op& each, const Request& views, const Range* /*all*/) {
      execute_legacy(backend, each, views);
    };
    const auto allocate = [&](size_t bytes) {
      const auto buffer = std::make_shared<StreamBuffer>(bytes, stream);
      return std::shared_ptr<void>(buffer, buffer->get());
    };
    return run_tads(op, request, nullptr, {run_one, allocate});
  }

  check_types_and_data(locator, *job);
  const StreamBuffer notes(sizeof(TadJob::Notes), stream);
  job->notes = static_cast<TadJob::Notes*>(notes.get());
  job->recorder = fault_recorder_for(current_context(), stream);
  // A null data pointer is right only for an empty z, and the ordinary kernel checks that.
  const bool has_offsets = (job->request.input.offsets != nullptr || job->request.z.offsets != nullptr) &&
                           std::ranges::count(request.arrays.data, nullptr) == 0;
  require_success(launch_tad_splitter(*job, has_offsets, stream), "launch a kernel");
  if (has_offsets)
    require_success((custom_tads != nullptr ? custom_tads : launch_catalogue_tads)(*job, stream),
                    "launch a kernel");
  Request views = request.arrays;
  std::ranges::copy(job->notes->view, views.shape_info);
  execute_legacy(backend, op, views);
}

}  // namespace dyad::detail::gpu
