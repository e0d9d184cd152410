#include "cpu/caches.h"

#include <unistd.h>

#include <algorithm>

#include "cpu/threads.h"
#include "cpu/tuning.h"

namespace dyad::detail::cpu {
namespace {

// The C library gives 0 or -1 for a size that it does not know, as on Arm.
double cache_bytes(int name, double typical) noexcept {
  const long bytes = sysconf(name);
  return bytes > 0 ? static_cast<double>(bytes) : typical;
}

const double second_level_bytes = cache_bytes(_SC_LEVEL2_CACHE_SIZE, kTypicalSecondLevelBytes);
const double last_level_bytes =
    std::min(cache_bytes(_SC_LEVEL3_CACHE_SIZE, kTypicalLastLevelBytes), kMostLastLevelBytes);

}  // namespace

bool is_worth_prefetching(double bytes) {
  return bytes > second_level_bytes && bytes > second_level_bytes * usual_threads();
}

bool is_worth_streaming(double bytes) { return bytes > last_level_bytes && is_worth_prefetching(bytes); }

}  // namespace dyad::detail::cpu
