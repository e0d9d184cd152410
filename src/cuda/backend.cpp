#include "cuda/backend.h"

#include <driver_types.h>

#include <cstring>

#include "cuda/catalogue_kernels.h"
#include "cuda/device_state.h"
#include "cuda/interpreter/assembler.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail::gpu {
namespace {

// It gains about 2% on the H100, and loses 9% on the H200, which has a wider bus. It also loses with a z that
// is not dense, and in a kernel that plans for itself.
bool gains_by_looking_ahead(const Schedule& schedule) {
  constexpr int kH100BusBits = 5120;
  return schedule.tiles > kTilesAhead && schedule.port[kZ].layout == LayoutClass::Dense &&
         device_attribute(cudaDevAttrGlobalMemoryBusWidth) <= kH100BusBits;
}

// Restates a bound task for a kernel that plans for itself.
void describe_to_kernel(const PairwiseTask& task, const Binding& binding, DevicePlannedJob& job) {
  job.op = task.op;
  for (int i = 0; i < kOperandCount; ++i) {
    const ShapeRef& shape = task.operand[i];
    std::ranges::copy(make_shape_info(shape.type, extents_of(shape), shape.strides), job.shape_info[i]);
    job.request.shape_info[i] = nullptr;
    job.request.stated[i] = shape.type;
    job.request.data[i] = binding.data[i];
    if (i == kZ) continue;
    job.values.bits[i] = binding.value[i];
    job.values.is_set[i] = binding.data[i] == nullptr;
  }
}

}  // namespace

const GpuKernels& Backend::kernels_for(const Op& op, Types types, DType compute) const {
  if (op.id == kCustomOpId) return *custom_;
  const GpuKernels* kernels = nullptr;
  visit(kernel_type(op, types, compute), [&](auto tag) {
    constexpr DType kType = decltype(tag)::kValue;
    constexpr DType kModule = is_float(kType) ? kType : integer_type(log2_size_of(kType), false);
    kernels = &catalogue_kernels<kModule>();
  });
  return *kernels;
}

void Backend::launch(const Prepared<PairwiseTask>& prepared, const Binding& binding) const {
  DYAD_ASSERT(prepared.is_whole());
  const auto& [task, plan] = prepared;
  const bool needs_device_extras = extras_are_on_device_ && task.op.extras.count > 0;
  if (needs_device_extras || step_count(plan) > PlannedJob::kMaxSteps) {
    DevicePlannedJob job;
    describe_to_kernel(task, binding, job);
    return launch(job, task.types());
  }

  PlannedJob job;
  throw_if(make_schedule(task, plan, binding, job.schedule, job.steps), task);
  job.schedule.looks_ahead = gains_by_looking_ahead(job.schedule);
  const Launch launch{static_cast<unsigned>(job.schedule.tiles), job.schedule.shared_bytes, stream_};
  require_success(kernels_for(task.op, task.types(), task.step[0].compute).launch_planned(job, launch),
                  "launch a kernel");
}

void Backend::launch(DevicePlannedJob& job, Types types) const {
  const int extras = extras_used(job.op, extras_);
  job.request.extras = extras_;
  job.has_host_extras = extras > 0 && !extras_are_on_device_;
  if (job.has_host_extras)
    std::memcpy(job.extras, extras_.values, static_cast<size_t>(extras) * size_of(extras_.type));
  attach_device_state(job, stream_);

  constexpr int kPlanBytes = 5 << 10;  // This is its static shared memory, with what CUDA reserves.
  // It has as many blocks as stay resident, so that each plans once.
  const Launch launch{resident_blocks(kDevicePlannedBlocks, kMaxSharedBytes + kPlanBytes), kMaxSharedBytes,
                      stream_};
  const GpuKernels& kernels = kernels_for(job.op, types, compute_type(job.op.rule, types, extras > 0));
  require_success(kernels.launch_device_planned(job, launch), "launch a kernel");
}

void Backend::launch(const Prepared<FusedTask>& prepared, const BindingFor<FusedTask>& binding) const {
  std::make_unique<Assembler>(prepared.task, PlanView(prepared.plan, binding), binding.value, false, stream_)
      ->launch();
}

}  // namespace dyad::detail::gpu
