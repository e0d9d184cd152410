#include "engine/host_memory.h"

#include <dyad/error.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

namespace dyad::detail {

HostMemory try_allocate_on_host(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = 2 << 20;
  const bool is_huge = bytes >= 2 * kHugePage;  // small pages would cost more in faults than the op takes
  void* data = nullptr;
  if (posix_memalign(&data, is_huge ? kHugePage : kCacheLine, std::max<size_t>(bytes, 1)) != 0)
    return nullptr;
  if (is_huge) madvise(data, bytes, MADV_HUGEPAGE);
  return HostMemory(data);
}

HostMemory allocate_on_host(size_t bytes, std::string_view purpose) {
  if (HostMemory memory = try_allocate_on_host(bytes)) return memory;
  throw Error(DYAD_OUT_OF_MEMORY,
              fmt::format("there is not enough memory for {} ({} bytes)", purpose, bytes));
}

}  // namespace dyad::detail
