#include "cuda/execute.h"

#include <driver_types.h>
#include <fmt/format.h>

#include <cstring>

#include "core/errors.h"
#include "core/float_environment.h"
#include "core/input_copy.h"
#include "core/op_lookup.h"
#include "cuda/device_state.h"
#include "cuda/locator.h"
#include "cuda/runtime.h"
#include "cuda/table_kernels.h"

namespace dyad::detail::gpu {
namespace {

// A request, with what the host knows of it.
struct Work {
  Request request;
  Op op;
  cudaStream_t stream;
  Locator& locator;
  const GpuKernels* custom = nullptr;
  bool shape_on_device[kOperandCount] = {};
  bool extras_on_device = false;
};

const GpuKernels& kernels_of(const Work& work, Types types) {
  if (work.custom != nullptr) return *work.custom;
  const DType compute = compute_type(work.op.rule, types, extras_given(work.request, work.op) > 0);
  const GpuKernels* kernels = nullptr;
  visit(kernel_type(work.op, types, compute), [&](auto tag) {
    constexpr DType kType = decltype(tag)::kValue;
    kernels = &table_kernels < is_float(kType) ? kType : integer_type(log2_size_of(kType), false) > ();
  });
  return *kernels;
}

// Refuses data that a kernel could not reach, except a single element, which travels by value.
HostValues place_data(const Work& work) {
  HostValues values{};
  for (int i = 0; i < kOperandCount; ++i) {
    const void* data = work.request.data[i];
    const Memory memory = data == nullptr ? Memory::Device : work.locator.memory_of(data);
    if (is_reachable(memory)) continue;
    ArrayRef array{};
    if (!work.shape_on_device[i])
      throw_if(read_shape_info(work.request.shape_info[i], work.request.stated[i], i, array), work.op.id);
    if (i == kZ || !can_travel(memory, array)) refuse(work.op.id, describe(memory, operand_name(i)));
    values.bits[i] = bits_at(data, array.type);
    values.is_set[i] = true;
  }
  return values;
}

void launch_deferred(const Work& work, Types types, const HostValues& values) {
  const Request& request = work.request;
  const int extras = extras_given(request, work.op);

  DeferredJob job;
  job.request = request;
  job.op = work.op;
  job.values = values;
  job.has_host_extras = extras > 0 && !work.extras_on_device;
  if (job.has_host_extras)
    std::memcpy(job.extras, request.extra, static_cast<size_t>(extras) * size_of(request.extra_type));
  for (int i = 0; i < kOperandCount; ++i) {
    if (work.shape_on_device[i]) continue;
    std::copy_n(request.shape_info[i], words_read(request.shape_info[i][0]), job.shape_info[i]);
    job.request.shape_info[i] = nullptr;
  }
  attach_device_state(job, work.stream);

  constexpr int kPlanBytes = 5 << 10;  // of static shared memory, with what CUDA reserves
  // As many blocks as stay resident, so that each plans once.
  const Launch launch{resident_blocks(kDeferredBlocks, kMaxSharedBytes + kPlanBytes), kMaxSharedBytes,
                      work.stream};
  require_success(kernels_of(work, types).launch_deferred(job, launch), "launch a kernel");
}

// It gains about 2% on the H100, and loses 9% on the H200, which has a wider bus. It also loses with a z that
// is not dense, and in a kernel that plans for itself.
bool gains_by_looking_ahead(const Schedule& schedule) {
  constexpr int kH100BusBits = 5120;
  return schedule.tiles > kTilesAhead && schedule.port[kZ].layout == Layout::Dense &&
         device_attribute(cudaDevAttrGlobalMemoryBusWidth) <= kH100BusBits;
}

// False if the plan is too large for a planned job.
bool launch_planned(const Work& work, const Call& call, const HostValues& values) {
  Grid grid;
  Plan plan;
  make_plan(call, grid, plan);
  if (step_count(plan) > PlannedJob::kMaxSteps) return false;

  PlannedJob job;
  throw_if(make_schedule(call, plan, job.schedule, job.steps), work.op.id);
  pass_by_value(call, values, job.schedule);
  job.schedule.looks_ahead = gains_by_looking_ahead(job.schedule);
  const Launch launch{static_cast<unsigned>(job.schedule.tiles), job.schedule.shared_bytes, work.stream};
  require_success(kernels_of(work, call.types()).launch_planned(job, launch), "launch a kernel");
  return true;
}

void run_with_host_shapes(const Work& work);

[[gnu::noinline]] void run_on_copy(Work work, const ArrayRef& array, int input) {
  const InputCopy copy(array);
  const StreamBuffer storage(copy.bytes(), work.stream);
  execute(copy.request(storage.get()), work.stream);
  work.request.data[input] = storage.get();
  work.request.shape_info[input] = copy.shape_info();
  run_with_host_shapes(work);
}

void run_with_host_shapes(const Work& work) {
  Call call;
  throw_if(check_operands(work.request, work.op, call), work.op.id, &call);
  if (!work.extras_on_device) {
    const DefaultFloatEnvironment environment;
    throw_if(check_extras(work.request, call), work.op.id);
  }
  if (call.array[kZ].length == 0) return;

  const HostValues values = place_data(work);
  for (const int input : {kX, kY}) {
    if (!values.is_set[input] && must_copy(call, input)) return run_on_copy(work, call.array[input], input);
  }
  if (work.extras_on_device || !launch_planned(work, call, values))
    launch_deferred(work, call.types(), values);
}

bool is_on_device(const Work& work, const void* pointer, size_t alignment, const char* what) {
  const Memory memory = pointer == nullptr ? Memory::Pageable : work.locator.memory_of(pointer);
  if (memory == Memory::OtherDevice) refuse(work.op.id, describe(memory, what));
  if (memory == Memory::Device && reinterpret_cast<uintptr_t>(pointer) % alignment != 0) {
    refuse(work.op.id, fmt::format("{} is not aligned to {} bytes", what, alignment));
  }
  return memory == Memory::Device;
}

}  // namespace

void execute(const Request& request, cudaStream_t stream) {
  Locator locator(stream);
  run_with_host_shapes({request, require_op(request), stream, locator});
}

void execute_legacy(const Request& request, cudaStream_t stream, const GpuKernels* custom) {
  Locator locator(stream);
  Work work{request, custom != nullptr ? kCustomOp : require_op(request), stream, locator, custom};
  constexpr const char* kShapeNames[] = {"x's shape info", "y's shape info", "z's shape info"};
  const int64_t* const* infos = request.shape_info;
  for (int i = 0; i < kOperandCount; ++i) {
    if (infos[i] == nullptr) throw_if(fault(Cause::NullShapeInfo, i), work.op.id);
    const bool repeats = i > 0 && infos[i] == infos[i - 1];
    work.shape_on_device[i] =
        repeats ? work.shape_on_device[i - 1] : is_on_device(work, infos[i], sizeof(int64_t), kShapeNames[i]);
  }
  work.extras_on_device =
      work.op.extras.count > 0 &&
      is_on_device(work, request.extra, static_cast<size_t>(size_of(request.extra_type)), "extraParams");
  if (std::ranges::count(work.shape_on_device, true) == 0) return run_with_host_shapes(work);

  const Types types{request.stated[kX], request.stated[kY], request.stated[kZ]};
  throw_if(check_types(work.op.family, types), work.op.id);
  throw_if(check_extra_count(request, work.op), work.op.id);
  launch_deferred(work, types, place_data(work));
}

}  // namespace dyad::detail::gpu
