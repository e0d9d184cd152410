#include "cuda/backend.h"

#include <algorithm>

#include "cuda/catalogue_kernels.h"
#include "cuda/execute.h"
#include "cuda/faults.h"
#include "cuda/list_writer.h"
#include "cuda/planning.h"
#include "cuda/tad_job.h"
#include "cuda/tuning.h"
#include "engine/float_environment.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail::gpu {
namespace {

// An integer's module is that of the unsigned type of its size.
template <class Tag>
constexpr DType kModuleFor =
    is_float(Tag::kValue) ? Tag::kValue : integer_type(log2_size_of(Tag::kValue), false);

}  // namespace

const GpuKernels& Backend::kernels_for(const KernelCall& call) const {
  const GpuKernels* kernels = custom_;
  if (call.op.choice.type != DType::None)
    visit(call.op.choice.type, [&]<class Tag>(Tag) { kernels = &catalogue_kernels<kModuleFor<Tag>>(); });
  return *kernels;
}

void Backend::launch(const Prepared<PairwiseTask>& prepared, const Binding& binding) const {
  DYAD_ASSERT(prepared.is_whole());
  const bool has_params = !extras_are_on_device_ || prepared.task.op.extras.count == 0;
  if (!has_params || launch_planned(prepared, binding, nullptr) == Launched::Nothing)
    launch_restated(prepared.task, binding);
}

Backend::Launched Backend::launch_planned(const Prepared<PairwiseTask>& prepared, const Binding& binding,
                                          GuessedJob* guessed) const {
  const auto& [task, plan] = prepared;
  const KernelCall call = make_kernel_call(task, binding);
  const GpuKernels& kernels = kernels_for(call);

  if (DirectPlan direct;
      make_direct_plan(call, plan, direct) && prefers_direct(direct, call.pack(), plan.tiled)) {
    const unsigned blocks = blocks_for(direct, call.pack(), guessed != nullptr);
    if (guessed != nullptr) guessed->plan = direct;
    require_success(guessed != nullptr
                        ? kernels.launch_guessed(*guessed, {blocks, sizeof(CheckedCall), stream_})
                        : kernels.launch_direct(direct, {blocks, 0, stream_}),
                    "launch a kernel");
    return Launched::Direct;
  }
  StagedJob job;
  if (plan.axes[kX].rank + plan.axes[kY].rank + plan.axes[kZ].rank > StagedJob::kMaxSteps)
    return Launched::Nothing;
  const Fault bad = make_schedule(call, plan, job.schedule, job.steps);
  job.is_guessed = guessed != nullptr;
  if (bad && job.is_guessed) return Launched::Nothing;
  throw_if(bad, task);
  if (job.is_guessed) job.lists = guessed->lists;
  const Launch launch{static_cast<unsigned>(job.schedule.tiles), job.schedule.shared_bytes, stream_};
  require_success(kernels.launch_staged(job, launch), "launch a kernel");
  return Launched::Staged;
}

// A fault in the guess is left for a kernel to find, since the lists may have changed.
Backend::Launched Backend::launch_guessed(const PairwiseTask& task, const Binding& binding,
                                          const DevicePlannedJob& job) const {
  GuessedJob guessed;
  if (!guessed.lists.assign(job.lists)) return Launched::Nothing;
  guessed.call = job.call;

  UncheckedCall known = job.call;
  for (int i = 0; i < kOperandCount; ++i) known.request.shape_info[i] = job.lists.known(i);
  known.request.extras.values = job.lists.known(kExtrasList);
  Prepared<PairwiseTask> prepared;
  prepared.task = task;
  if (check_arrays(known, nullptr, prepared.task, prepared.plan) || prepared.task.length() == 0)
    return Launched::Nothing;
  if (known.has_device_extras) {
    const DefaultFloatEnvironment environment;
    if (read_params(task.op, task.types(), known.request.extras, prepared.task.step[0].params))
      return Launched::Nothing;
  }
  SharedAxes scratch;
  improve_order(scratch, prepared.plan);
  return launch_planned(prepared, binding, &guessed);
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
  launch_unchecked(task, binding, request, {.extras = extras_are_on_device_ && task.op.extras.count > 0});
}

void Backend::launch_unchecked(const PairwiseTask& task, const Binding& binding, const Request& request,
                               const DeviceParts& on_device) const {
  Context& context = current_context();
  DevicePlannedJob job;
  job.call = {make_kernel_call(task, binding),      request,       task.op, on_device.extras,
              fault_recorder_for(context, stream_), on_device.tads};
  ListWriter writer(job.lists, context, job.call.recorder);
  for (int i = 0; i < kOperandCount; ++i) {
    on_device.tads != nullptr ? writer.expect(i, request.shape_info[i], on_device.guessed_view[i])
                              : writer.add(i, request.shape_info[i], on_device.shape_info[i]);
  }
  if (on_device.extras)
    writer.add(kExtrasList, request.extras.values, true,
               extras_used(task.op, request.extras) * size_of(request.extras.type));
  static constexpr Offsets kAllRegular[TadNotes::kBlocks] = {};
  if (on_device.tads != nullptr)
    writer.expect(kVerdictList, on_device.tads->verdict, kAllRegular, sizeof kAllRegular);
  const Launched launched = writer.knows_all() ? launch_guessed(task, binding, job) : Launched::Nothing;
  if (launched == Launched::Direct) return;
  job.follows_guess = launched == Launched::Staged;

  const KernelCall& call = job.call.kernel;
  bool may_go_direct = packs_fit_chunks(call);
  for (int i = 0; i < kOperandCount; ++i) {
    job.type_bits[i] = static_cast<uint32_t>(shape_info_bits(request.stated[i]));
    may_go_direct = may_go_direct && !check_pointer(request.data[i], request.stated[i], i);
  }
  const uint32_t longest = call.op.set == OpSet::Light ? kMaxDirectLength : kLongestDevicePlannedHeavy;
  job.longest_direct = may_go_direct ? longest : 0;
  job.longest_direct_transposed = may_go_direct ? kLongestDevicePlannedTransposed : 0;
  const Launch launch{context.device_planned_blocks, kMaxSharedBytes, stream_};
  require_success(kernels_for(call).launch_device_planned(job, launch), "launch a kernel");
}

void load_all_kernels() {
  const DeviceScope scope;
  const RelaxedCapture relaxed;
  for (int type = 0; type < kDTypeCount; ++type) {
    visit(static_cast<DType>(type), []<class Tag>(Tag) {
      require_success(load_catalogue_kernels<kModuleFor<Tag>>(), "load Dyad's kernels");
    });
  }
  require_success(load_tad_splitter(), "load Dyad's kernels");
  fault_log(current_context());
  current_context().loads_no_more = true;
}

}  // namespace dyad::detail::gpu
