// The host's part in a call on TADs.
#include "engine/tads.h"
#include "cuda/backend.h"
#include "cuda/list_writer.h"
#include "cuda/tad_job.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail::gpu {
namespace {

TadRequest without_unread_lists(TadRequest request) {
  for (TadBuffers* buffers : {&request.input, &request.z}) {
    if (buffers->shape_info == nullptr || buffers->offsets == nullptr) *buffers = {};
  }
  if (request.input.offsets != nullptr || request.dimension_length <= 0 ||
      request.dimension_length > kMaxRank)
    request.dimension = nullptr;
  return request;
}

// Returns whether anything is on the device.
bool locate_lists(Locator& locator, TadJob& job, std::span<bool> on_device) {
  for_each_list(job.request, [&](int i, const auto* list) {
    on_device[i] =
        is_on_device(locator, job.op, list, sizeof *list, i == kAxisList ? "dimension" : "a shape info");
  });
  bool any_is_on_device = std::ranges::count(on_device, true) > 0;
  bool has_host_offsets = false;
  for (const int64_t* offsets : {job.request.input.offsets, job.request.z.offsets}) {
    if (offsets == nullptr) continue;
    (is_on_device(locator, job.op, offsets, sizeof *offsets, "the list of TAD offsets") ? any_is_on_device
                                                                                        : has_host_offsets) =
        true;
  }
  if (has_host_offsets && any_is_on_device)
    refuse(job.op, "TAD offsets on the host need every shape info and TAD buffer on the host too");
  return any_is_on_device;
}

// Splits the call as the splitter would, if the guess is right. A fault is left for the splitter to find.
bool guess_views(TadJob& job, ListWriter<decltype(TadJob::lists)>& writer) {
  TadRequest guess = job.request;
  for_each_list(guess, [&]<class T>(int i, const T*& list) { list = job.lists.known<T>(i); });
  TadSplit split;
  if (split.read(guess) || split.count() == 0) return false;
  job.irregular = as_irregular(split, guess.arrays);
  for (int i = 0; i < kOperandCount; ++i) {
    const Tads& tads = split.tads[i];
    ShapeInfo view;
    write_view(tads.outer, tads.inner, view.data());
    if (words_read(view[0]) * sizeof view[0] > kLongestRemembered) return false;
    writer.add(kFirstViewList + i, view.data(), false);
    job.tads[i] = {0, 0, tads.outer.rank};
    if (tads.offsets != nullptr) job.tads[i] = {tads.lowest, tads.highest, tads.outer.rank};
  }
  return true;
}

}  // namespace

void execute_tads(const Op& op, const TadRequest& request, cudaStream_t stream, const GpuKernels* custom) {
  Backend backend(stream, custom);
  TadJob job;
  job.request = without_unread_lists(request);
  job.op = op.id;
  bool on_device[kFirstViewList] = {};
  if (!locate_lists(backend.locator(), job, on_device)) {
    const auto run_one = [&](const Op& each, const Request& views, const Range* /*all*/) {
      execute_legacy(backend, each, views);
    };
    const auto allocate = [&](size_t bytes) -> std::shared_ptr<void> {
      return allocate_buffer(bytes, stream);
    };
    return run_tads(op, request, nullptr, {run_one, allocate});
  }

  DeviceParts parts{.shape_info = {true, true, true},
                    .extras = has_device_extras(backend.locator(), op, request.arrays)};
  const ShapelessCall call(backend, op, request.arrays, parts);
  Context& context = context_for_unchecked_calls();
  job.recorder = fault_recorder_for(context, stream);
  ListWriter writer(job.lists, context, job.recorder);
  const auto axis_bytes = static_cast<uint32_t>(request.dimension_length * sizeof(int));
  for_each_list(job.request, [&](int i, const void* list) {
    writer.add(i, list, on_device[i], i == kAxisList ? axis_bytes : List::kByRank);
  });
  // The splitter has a thread for each word that it confirms.
  job.is_guessed =
      writer.knows_all() && job.lists.used <= kThreads * sizeof(uint32_t) && guess_views(job, writer);

  const StreamBuffer notes = allocate_buffer(sizeof(TadNotes), stream);
  parts.tads = job.notes = static_cast<TadNotes*>(notes.get());
  launch_kernel(kTadSplitter, &job, {stream, TadNotes::kBlocks});
  Request views = request.arrays;
  for (int i = 0; i < kOperandCount; ++i) {
    views.shape_info[i] = job.notes->view[i];
    parts.guessed_view[i] = job.is_guessed ? job.lists.known(kFirstViewList + i) : nullptr;
  }
  backend.launch_unchecked(call.task, call.binding, views, parts);
}

}  // namespace dyad::detail::gpu
