#include "cuda/execute.h"

#include <fmt/format.h>

#include "cuda/backend.h"
#include "engine/float_environment.h"

namespace dyad::detail::gpu {
namespace {

// Which parts of a legacy request only a kernel can read.
struct OnDevice {
  bool shape_info[kOperandCount] = {};
  bool extras = false;
};

bool is_on_device(Locator& locator, OpId op, const void* pointer, size_t alignment, const char* what) {
  const Memory memory = pointer == nullptr ? Memory::Pageable : locator.memory_of(pointer);
  if (memory == Memory::OtherDevice) refuse(op, describe(memory, what));
  if (memory == Memory::Device && reinterpret_cast<uintptr_t>(pointer) % alignment != 0)
    refuse(op, fmt::format("{} is not aligned to {} bytes", what, alignment));
  return memory == Memory::Device;
}

OnDevice locate_parts(Locator& locator, const Op& op, const Request& request) {
  constexpr const char* kNames[] = {"x's shape info", "y's shape info", "z's shape info"};
  OnDevice parts;
  const int64_t* const* infos = request.shape_info;
  for (int i = 0; i < kOperandCount; ++i) {
    if (infos[i] == nullptr) throw_if(fault(Cause::NullShapeInfo, i), op.id);
    const bool repeats = i > 0 && infos[i] == infos[i - 1];
    parts.shape_info[i] = repeats ? parts.shape_info[i - 1]
                                  : is_on_device(locator, op.id, infos[i], sizeof(int64_t), kNames[i]);
  }
  const auto extra_size = static_cast<size_t>(size_of(request.extras.type));
  parts.extras =
      op.extras.count > 0 && is_on_device(locator, op.id, request.extras.values, extra_size, "extraParams");
  return parts;
}

void run_with_host_shapes(Backend& backend, const Op& op, const Request& request, bool extras_are_on_device) {
  Prepared<PairwiseTask> prepared;
  if (extras_are_on_device) {
    throw_if(check_request(op, request, prepared.task), prepared.task);
  } else {
    const DefaultFloatEnvironment environment;
    check_task(op, request, prepared.task);
  }
  prepared.make_plan();
  backend.set_extras(request.extras, extras_are_on_device);
  run(backend, prepared, request.data);
}

// The host checks what it can see, and the kernel checks the rest.
void run_with_device_shapes(Backend& backend, const Op& op, const Request& request,
                            const OnDevice& on_device) {
  PairwiseTask task{};
  task.op = op;
  const Types types{request.stated[kX], request.stated[kY], request.stated[kZ]};
  throw_if(make_step(op, kX, kY, types, request.extras, task.step[0]), op.id);

  DevicePlannedJob job;
  job.op = op;
  job.request = request;
  Binding binding{};
  for (int i = 0; i < kOperandCount; ++i) {
    binding.data[i] = static_cast<char*>(const_cast<void*>(request.data[i]));
    if (on_device.shape_info[i]) continue;
    // A bad shape info is left for the kernel to report, and its operand then counts as empty here.
    if (read_shape_info(request.shape_info[i], request.stated[i], i, task.operand[i]))
      task.operand[i].length = 0;
    std::copy_n(request.shape_info[i], words_read(request.shape_info[i][0]), job.shape_info[i]);
    job.request.shape_info[i] = nullptr;
  }
  backend.place(task, binding);
  for (const int input : {kX, kY}) {
    job.values.bits[input] = binding.value[input];
    job.values.is_set[input] = binding.data[input] != request.data[input];
  }
  backend.set_extras(request.extras, on_device.extras);
  backend.launch(job, types);
}

}  // namespace

void execute(const Op& op, const Request& request, cudaStream_t stream) {
  Backend backend(stream);
  run_with_host_shapes(backend, op, request, false);
}

void execute_legacy(const Op& op, const Request& request, cudaStream_t stream, const GpuKernels* custom) {
  Backend backend(stream, custom);
  const OnDevice on_device = locate_parts(backend.locator(), op, request);
  if (std::ranges::count(on_device.shape_info, true) > 0)
    return run_with_device_shapes(backend, op, request, on_device);
  run_with_host_shapes(backend, op, request, on_device.extras);
}

void execute_fused(const FusedRequest& request, cudaStream_t stream) {
  const DefaultFloatEnvironment environment;
  const auto prepared = prepare(request);
  Backend backend(stream);
  run(backend, *prepared, pointers_of(request).data());
}

}  // namespace dyad::detail::gpu
