#include "cuda/locator.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "cuda/context.h"
#include "cuda/driver.h"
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
  current_context();  // A thread that has made no CUDA call yet has none, and can reach nothing.
  unsigned type = 0;
  unsigned is_managed = 0;
  const void* reached_at = nullptr;
  require_success(
      describe_pointer<CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                       CU_POINTER_ATTRIBUTE_DEVICE_POINTER>(pointer, type, is_managed, reached_at),
      "classify a pointer");
  if (type == 0) {
    // Memory allocated during a capture is only an address until the graph runs, and CUDA does not know it.
    if (is_capturing(stream_) && !host_can_read(pointer)) return Memory::Device;
    pageable_entry_for(pointer) = pointer;
    return Memory::Pageable;
  }
  if (type == CU_MEMORYTYPE_HOST && is_managed == 0)
    return reached_at == pointer ? Memory::Pinned : Memory::Pageable;
  if (reached_at == nullptr) return Memory::OtherDevice;
  if (is_managed == 0) entry_for(pointer) = page_of(pointer);
  return Memory::Device;
}

AddressRange readable_around(const void* pointer) {
  uintptr_t start = 0;
  size_t size = 0;
  describe_pointer<CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE>(pointer, start,
                                                                                           size);
  // An allocation may be mapped only in part, but a page is mapped whole.
  const uintptr_t page = reinterpret_cast<uintptr_t>(pointer) / kPageBytes * kPageBytes;
  return {std::max(start, page), std::min(start + size, page + kPageBytes)};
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
