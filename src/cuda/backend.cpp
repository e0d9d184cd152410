#include "cuda/backend.h"

#include <algorithm>

#include "cuda/catalogue_kernels.h"
#include "cuda/faults.h"
#include "cuda/list_writer.h"
#include "cuda/planning.h"
#include "cuda/tad_job.h"
#include "cuda/tuning.h"
#include "engine/float_environment.h"
#include "engine/shape_info_builder.h"

namespace dyad::detail::gpu {
namespace {

const GpuKernels& kernels_for(DType type, OpId op, bool converts) {
  const GpuKernels* kernels = nullptr;
  visit(type, [&]<class Tag>(Tag) {
    // An integer's module is that of the unsigned type of its size.
    constexpr DType kModule =
        is_float(Tag::kValue) ? Tag::kValue : integer_type(log2_size_of(Tag::kValue), false);
    kernels = &catalogue_kernels<kModule>(op, converts);
  });
  return *kernels;
}

}  // namespace

static_assert(std::max({sizeof(StagedJob), sizeof(DevicePlannedJob), sizeof(TadJob)}) <= 4096,
              "a larger argument of a kernel needs driver 530");

const GpuKernels& Backend::kernels_of(const KernelCall& call) const {
  if (call.op.choice.type == DType::None) return *custom_;
  return kernels_for(call.op.choice.type, static_cast<OpId>(call.op.choice.id),
                     std::ranges::any_of(call.operand, &KernelOperand::converts));
}

void Backend::launch(const Prepared<PairwiseTask>& prepared, const Binding& binding) const {
  DYAD_ASSERT(prepared.is_whole());
  // The copy of an input that overlaps z is a task too, and has no extras.
  const bool has_params = !extras_are_on_device || prepared.task.op.extras.count == 0;
  if (!has_params || !launch_planned(prepared, binding, nullptr)) launch_restated(prepared.task, binding);
}

bool Backend::launch_planned(const Prepared<PairwiseTask>& prepared, const Binding& binding,
                             GuessedJob* guessed) const {
  const auto& [task, plan] = prepared;
  const KernelCall call = make_kernel_call(task, binding);
  const GpuKernels& kernels = kernels_of(call);
  if (DirectPlan direct;
      make_direct_plan(call, plan, direct) && prefers_direct(direct, call.pack(), plan.tiled)) {
    const unsigned blocks = choose_grid(direct, call.pack(), guessed != nullptr);
    if (guessed == nullptr) {
      launch_kernel(kernels.direct, &direct, {stream_, blocks});
    } else {
      guessed->plan = direct;
      launch_kernel(kernels.guessed, guessed, {stream_, blocks, sizeof(CheckedCall)});
    }
    return true;
  }
  StagedJob job;
  if (plan.axes[kX].rank + plan.axes[kY].rank + plan.axes[kZ].rank > StagedJob::kMaxSteps) return false;
  const Fault bad = make_schedule(call, plan, job.schedule, job.steps);
  job.is_guessed = guessed != nullptr;
  if (bad && job.is_guessed) return false;
  throw_if(bad, task);
  if (job.is_guessed) job.lists = guessed->lists;
  launch_kernel(kernels.staged, &job,
                {stream_, static_cast<unsigned>(job.schedule.tiles), job.schedule.shared_bytes});
  // This kernel's plan is empty, so it has work only if the guess is wrong.
  if (job.is_guessed)
    launch_kernel(kernels.guessed, guessed, {stream_, kFollowingBlocks, sizeof(CheckedCall)});
  return true;
}

// A fault in the guess is left for a kernel to find, since the lists may have changed.
bool Backend::launch_guessed(const PairwiseTask& task, const Binding& binding,
                             const DevicePlannedJob& job) const {
  if (job.lists.used > sizeof(Guess::bytes)) return false;
  GuessedJob guessed{.plan = {}, .lists = {job.lists.used, {}, {}}, .call = job.call};
  std::ranges::copy(job.lists.list, guessed.lists.list);
  std::copy_n(job.lists.bytes, job.lists.used, guessed.lists.bytes);

  UncheckedCall as_guessed = job.call;
  for (int i = 0; i < kOperandCount; ++i) as_guessed.request.shape_info[i] = job.lists.known(i);
  as_guessed.request.extras.values = job.lists.known(kExtrasList);
  Prepared<PairwiseTask> prepared;
  prepared.task = task;
  if (check_arrays(as_guessed, nullptr, prepared.task, prepared.plan) || prepared.task.length() == 0)
    return false;
  if (as_guessed.has_device_extras) {
    const DefaultFloatEnvironment environment;
    if (read_params(task.op, task.types(), as_guessed.request.extras, prepared.task.step[0].params))
      return false;
  }
  SharedAxes scratch;
  improve_order(scratch, prepared.plan);
  return launch_planned(prepared, binding, &guessed);
}

void Backend::launch_restated(const PairwiseTask& task, const Binding& binding) const {
  std::array<ShapeInfo, kOperandCount> infos;
  Request request{.data = {}, .shape_info = {}, .extras = extras, .stated = {}};
  for (int i = 0; i < kOperandCount; ++i) {
    const ShapeRef& shape = task.operand[i];
    infos[i] = make_shape_info(shape.type, extents_of(shape), shape.strides);
    request.shape_info[i] = infos[i].data();
    request.stated[i] = shape.type;
    // The kernel never reads a constant's address, but checks it again.
    request.data[i] =
        binding.data[i] != nullptr ? static_cast<const void*>(binding.data[i]) : &binding.value[i];
  }
  launch_unchecked(task, binding, request, {.extras = extras_are_on_device && task.op.extras.count > 0});
}

void Backend::launch_unchecked(const PairwiseTask& task, const Binding& binding, const Request& request,
                               const DeviceParts& on_device) const {
  Context& context = context_for_unchecked_calls();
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
  if (writer.knows_all() && launch_guessed(task, binding, job)) return;

  const KernelCall& call = job.call.kernel;
  bool may_go_direct = packs_fit_chunks(call);
  for (int i = 0; i < kOperandCount; ++i) {
    job.type_bits[i] = static_cast<uint32_t>(shape_info_bits(request.stated[i]));
    may_go_direct = may_go_direct && !check_pointer(request.data[i], request.stated[i], i);
  }
  const uint32_t longest = call.op.set == OpSet::Light ? kMaxDirectLength : kLongestDevicePlannedHeavy;
  job.longest_direct = may_go_direct ? longest : 0;
  job.longest_direct_transposed = may_go_direct ? kLongestDevicePlannedTransposed : 0;
  launch_kernel(kernels_of(call).device_planned, &job,
                {stream_, context.device_planned_blocks, kMaxSharedBytes});
}

void load_all_kernels() {
  const DeviceScope scope;
  const RelaxedCapture relaxed;
  for (int type = 0; type < kDTypeCount; ++type) {
    for (const Op& op : kCatalogue) {
      for (const bool converts : {false, true}) {
        const auto& [direct, guessed, staged, device_planned] =
            kernels_for(static_cast<DType>(type), op.id, converts);
        std::ranges::for_each(std::array{direct, guessed, staged, device_planned}, load_kernel);
      }
    }
  }
  load_kernel(kTadSplitter);
  context_for_unchecked_calls().loads_no_more = true;
}

}  // namespace dyad::detail::gpu
