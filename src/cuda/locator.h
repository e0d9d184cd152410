// Tells what kind of memory a pointer is in.
#pragma once

#include <loops/entry.h>
#include <loops/plan/shape_info.h>

#include <array>
#include <string>

namespace dyad::detail::gpu {

enum class Memory { Pageable, Pinned, Device, OtherDevice };

// A GPU maps its memory in pages of this size.
inline constexpr size_t kPageBytes = 2 << 20;

// It lives for one call, and asks CUDA once for each page.
class Locator {
 public:
  explicit Locator(cudaStream_t stream) : stream_(stream) {}

  Memory memory_of(const void* pointer) {
    if (entry_for(pointer) == page_of(pointer)) return Memory::Device;
    return pageable_entry_for(pointer) == pointer ? Memory::Pageable : ask_cuda(pointer);
  }

 private:
  // Pages count from 1, since 0 marks a free entry.
  static uintptr_t page_of(const void* pointer) {
    return reinterpret_cast<uintptr_t>(pointer) / kPageBytes + 1;
  }
  uintptr_t& entry_for(const void* pointer) { return device_pages_[page_of(pointer) % device_pages_.size()]; }
  const void*& pageable_entry_for(const void* pointer) {
    return pageable_[reinterpret_cast<uintptr_t>(pointer) / sizeof(uint64_t) % pageable_.size()];
  }
  Memory ask_cuda(const void* pointer);

  cudaStream_t stream_;
  std::array<uintptr_t, 16> device_pages_{};
  std::array<const void*, 31> pageable_{};  // The items of a batch may share an input on the host.
};

// The addresses around a device address that a kernel may read for as long as it may read that one.
struct AddressRange {
  uintptr_t start = 0, end = 0;
};
AddressRange readable_around(const void* pointer);

// Whether only a kernel can read this part of a request. Refuses one that a kernel could not read either.
bool is_on_device(Locator& locator, OpId op, const void* pointer, size_t alignment, const char* what);

std::string describe(Memory unreachable, std::string_view name);

}  // namespace dyad::detail::gpu
