#include "cuda/locator.h"

#include <cuda_runtime_api.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "cuda/context.h"
#include "cuda/runtime.h"
#include "engine/errors.h"

namespace dyad::detail::gpu {
namespace {

// Lets the operating system try, which reports a bad address where a load would crash.
bool host_can_read(const void* pointer) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot classify a pointer");
  const bool readable = write(ends[1], pointer, 1) == 1;
  close(ends[0]);
  close(ends[1]);
  return readable;
}

}  // namespace

Memory Locator::ask_cuda(const void* pointer) {
  if (is_plain_device_memory(pointer)) [[likely]] {
    entry_for(pointer) = page_of(pointer);
    return Memory::Device;
  }
  cudaPointerAttributes attributes{};
  require_success(cudaPointerGetAttributes(&attributes, pointer), "classify a pointer");
  if (attributes.type == cudaMemoryTypeUnregistered) {
    // Memory allocated during a capture is only an address until the graph runs, and CUDA does not know it.
    if (is_capturing(stream_) && !host_can_read(pointer)) return Memory::Device;
    pageable_entry_for(pointer) = pointer;
    return Memory::Pageable;
  }
  if (attributes.devicePointer == nullptr) {
    // A thread that has made no CUDA call yet has no context, from which nothing is reachable.
    require_success(cudaSetDevice(current_device()), "set up the current device");
    require_success(cudaPointerGetAttributes(&attributes, pointer), "classify a pointer");
  }
  if (attributes.type == cudaMemoryTypeHost)
    return attributes.devicePointer == pointer ? Memory::Pinned : Memory::Pageable;
  return attributes.devicePointer == nullptr ? Memory::OtherDevice : Memory::Device;
}

bool is_on_device(Locator& locator, OpId op, const void* pointer, size_t alignment, const char* what) {
  const Memory memory = pointer == nullptr ? Memory::Pageable : locator.memory_of(pointer);
  if (memory == Memory::OtherDevice) refuse(op, describe(memory, what));
  if (memory == Memory::Device && reinterpret_cast<uintptr_t>(pointer) % alignment != 0)
    refuse(op, fmt::format("{} is not aligned to {} bytes", what, alignment));
  return memory == Memory::Device;
}

std::string describe(Memory unreachable, std::string_view name) {
  return unreachable == Memory::OtherDevice
             ? fmt::format("{} is on another GPU than the current one", name)
             : fmt::format("{} is in pageable host memory, but a CUDA call needs device memory", name);
}

}  // namespace dyad::detail::gpu
