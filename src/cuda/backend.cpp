#include "cuda/backend.h"

#include <algorithm>

#include "cuda/catalogue_kernels.h"
#include "cuda/execute.h"
#include "cuda/faults.h"
#include "cuda/planning.h"
#include "cuda/tads.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail::gpu {
namespace {

const GpuKernels& catalogue_kernels_for(DType type) {
  const GpuKernels* kernels = nullptr;
  visit(type, [&](auto tag) {
    constexpr DType kType = decltype(tag)::kValue;
    constexpr DType kModule = is_float(kType) ? kType : integer_type(log2_size_of(kType), false);
    kernels = &catalogue_kernels<kModule>();
  });
  return *kernels;
}

}  // namespace

const GpuKernels& Backend::kernels_for(const KernelCall& call) const {
  return call.op.choice.type == DType::None ? *custom_ : catalogue_kernels_for(call.op.choice.type);
}

void Backend::launch(const Prepared<PairwiseTask>& prepared, const Binding& binding) const {
  DYAD_ASSERT(prepared.is_whole());
  const auto& [task, plan] = prepared;
  if (extras_are_on_device_ && task.op.extras.count > 0) return launch_restated(task, binding);
  const KernelCall call = make_kernel_call(task, binding);

  if (DirectPlan direct;
      make_direct_plan(call, plan, direct) && prefers_direct(direct, call.pack(), plan.tiled)) {
    const Launch launch{(direct.length - 1) / (kThreads * call.pack()) + 1, 0, stream_};
    return require_success(kernels_for(call).launch_direct(direct, launch), "launch a kernel");
  }
  if (step_count(plan) > StagedJob::kMaxSteps) return launch_restated(task, binding);

  StagedJob job;
  throw_if(make_schedule(call, plan, job.schedule, job.steps), task);
  job.schedule.looks_ahead = job.schedule.tiles > kTilesAhead &&
                             job.schedule.port[kZ].layout == LayoutClass::Dense &&
                             current_context().looks_ahead;
  const Launch launch{static_cast<unsigned>(job.schedule.tiles), job.schedule.shared_bytes, stream_};
  require_success(kernels_for(call).launch_staged(job, launch), "launch a kernel");
}

void Backend::launch_restated(const PairwiseTask& task, const Binding& binding) const {
  std::array<ShapeInfo, kOperandCount> infos;
  Request request{.data = {}, .shape_info = {}, .extras = extras_, .stated = {}};
  for (int i = 0; i < kOperandCount; ++i) {
    const ShapeRef& shape = task.operand[i];
    infos[i] = make_shape_info(shape.type, extents_of(shape), shape.strides);
    request.shape_info[i] = infos[i].data();
    request.stated[i] = shape.type;
    // The kernel never reads a constant's address, but checks it again.
    request.data[i] =
        binding.data[i] != nullptr ? static_cast<const void*>(binding.data[i]) : &binding.value[i];
  }
  launch_device_planned(task, binding, request,
                        {.extras = extras_are_on_device_ && task.op.extras.count > 0});
}

void Backend::launch_device_planned(const PairwiseTask& task, const Binding& binding, const Request& request,
                                    const DeviceParts& on_device) const {
  DevicePlannedJob job;
  job.call = make_kernel_call(task, binding);
  job.request = request;
  job.op = task.op;
  job.has_device_extras = on_device.extras;
  bool may_go_direct = packs_fit_chunks(job.call);
  for (int i = 0; i < kOperandCount; ++i) {
    if (!on_device.shape_info[i]) {
      const int64_t* const info = std::exchange(job.request.shape_info[i], nullptr);
      std::copy_n(info, words_read(info[0]), job.carried[i]);
    }
    job.type_bits[i] = static_cast<uint32_t>(shape_info_bits(request.stated[i]));
    may_go_direct = may_go_direct && !check_pointer(request.data[i], request.stated[i], i);
  }
  const uint32_t longest = job.call.op.set == OpSet::Light ? kMaxDirectLength : kLongestDevicePlannedHeavy;
  job.longest_direct = may_go_direct ? longest : 0;
  job.longest_direct_transposed = may_go_direct ? kLongestDevicePlannedTransposed : 0;

  Context& context = current_context();
  job.recorder = fault_recorder_for(context, stream_);
  const Launch launch{context.device_planned_blocks, kMaxSharedBytes, stream_};
  require_success(kernels_for(job.call).launch_device_planned(job, launch), "launch a kernel");
}

void load_all_kernels() {
  const DeviceScope scope;
  const RelaxedCapture relaxed;
  for (int type = 0; type < kDTypeCount; ++type)
    require_success(catalogue_kernels_for(static_cast<DType>(type)).load(), "load Dyad's kernels");
  for (const auto load : {load_catalogue_tads, load_tad_splitter})
    require_success(load(), "load Dyad's kernels");
  fault_log(current_context());
  current_context().loads_no_more = true;
}

}  // namespace dyad::detail::gpu
