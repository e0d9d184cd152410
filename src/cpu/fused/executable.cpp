#include "cpu/fused/executable.h"

#include <sys/mman.h>

#include <cstring>

namespace dyad::detail::cpu {

std::shared_ptr<const void> make_executable(std::span<const uint8_t> code) {
  void* const pages = mmap(nullptr, code.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  const std::shared_ptr<void> owner(pages, [size = code.size()](void* start) { munmap(start, size); });
  std::memcpy(pages, code.data(), code.size());
  return mprotect(pages, code.size(), PROT_READ | PROT_EXEC) == 0 ? owner : nullptr;
}

}  // namespace dyad::detail::cpu
