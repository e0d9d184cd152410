#include "cuda/execute.h"

#include "cuda/backend.h"
#include "engine/float_environment.h"

namespace dyad::detail::gpu {
namespace {

DeviceParts locate_parts(Locator& locator, const Op& op, const Request& request) {
  constexpr const char* kNames[] = {"x's shape info", "y's shape info", "z's shape info"};
  DeviceParts parts;
  const int64_t* const* infos = request.shape_info;
  for (int i = 0; i < kOperandCount; ++i) {
    if (infos[i] == nullptr) throw_if(fault(Cause::NullShapeInfo, i), op.id);
    const bool repeats = i > 0 && infos[i] == infos[i - 1];
    parts.shape_info[i] = repeats ? parts.shape_info[i - 1]
                                  : is_on_device(locator, op.id, infos[i], sizeof(int64_t), kNames[i]);
  }
  parts.extras = has_device_extras(locator, op, request);
  return parts;
}

// Extras on the device are left for the kernel to read.
void check_on_host(const Op& op, const Request& request, bool extras_are_on_device, PairwiseTask& task) {
  if (extras_are_on_device) {
    throw_if(check_request(op, request, task), task);
    task.step[0].params = {};
  } else {
    const DefaultFloatEnvironment environment;
    check_task(op, request, task);
  }
}

void run_with_host_shapes(Backend& backend, const Op& op, const Request& request, bool extras_are_on_device) {
  Prepared<PairwiseTask> prepared;
  check_on_host(op, request, extras_are_on_device, prepared.task);
  prepared.make_plan();
  backend.extras = request.extras;
  backend.extras_are_on_device = extras_are_on_device;
  run(backend, prepared, request.data);
}

}  // namespace

bool has_device_extras(Locator& locator, const Op& op, const Request& request) {
  const auto size = static_cast<size_t>(size_of(request.extras.type));
  return op.extras.count > 0 && is_on_device(locator, op.id, request.extras.values, size, "extraParams");
}

ShapelessCall::ShapelessCall(Backend& backend, const Op& op, const Request& request,
                             const DeviceParts& on_device) {
  static constexpr int64_t kUntypedElement[] = {0, 0, 1, 'c'};
  Request shapeless = request;
  std::ranges::fill(shapeless.shape_info, kUntypedElement);
  check_on_host(op, shapeless, on_device.extras, task);

  for (int i = 0; i < kOperandCount; ++i) {
    if (i == kZ || task.reads(i)) binding.data[i] = static_cast<char*>(const_cast<void*>(request.data[i]));
    // An input can go by value only if the host knows that it has one element.
    ShapeRef shape{};
    const bool is_known =
        !on_device.shape_info[i] && !read_shape_info(request.shape_info[i], request.stated[i], i, shape);
    task.operand[i].length = is_known ? shape.length : 0;
  }
  backend.place(task, binding);
}

void execute(const Op& op, const Request& request, cudaStream_t stream, KnownMemory known) {
  Backend backend(stream);
  backend.known = known;
  run_with_host_shapes(backend, op, request, false);
}

void execute_legacy(const Op& op, const Request& request, cudaStream_t stream, const GpuKernels* custom) {
  Backend backend(stream, custom);
  execute_legacy(backend, op, request);
}

void execute_legacy(Backend& backend, const Op& op, const Request& request) {
  const DeviceParts on_device = locate_parts(backend.locator(), op, request);
  if (std::ranges::count(on_device.shape_info, true) == 0)
    return run_with_host_shapes(backend, op, request, on_device.extras);
  const ShapelessCall call(backend, op, request, on_device);
  backend.launch_unchecked(call.task, call.binding, request, on_device);
}

}  // namespace dyad::detail::gpu
