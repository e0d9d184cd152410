#include "cpu/caches.h"

#include <algorithm>
#include <charconv>
#include <new>

#include "cpu/pool/text_file.h"
#include "cpu/threads.h"

namespace dyad::detail::cpu {
namespace {

constinit Caches own_caches;

// Gives 0 if the file does not start with a number.
int read_leading_number(const std::string& path) {
  const std::string text = read_text_file(path);
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

[[gnu::constructor]] void read_own_caches() noexcept try {
  own_caches = read_caches("/sys/devices/system/cpu/cpu0/cache");
} catch (const std::bad_alloc&) {
  own_caches = {};
}

}  // namespace

// Linux lists the caches from the nearest to the farthest, with their sizes in KiB.
Caches read_caches(const std::string& folder) {
  Caches found;
  for (int index = 0;; ++index) {
    const std::string cache = folder + "/index" + std::to_string(index);
    const int level = read_leading_number(cache + "/level");
    if (level == 0) return found;
    const double bytes = level > 1 ? 1024.0 * read_leading_number(cache + "/size") : 0;
    if (bytes > 0) (level == 2 ? found.second_level : found.last_level) = bytes;
  }
}

bool is_worth_prefetching(double bytes) {
  return bytes > own_caches.second_level && bytes > own_caches.second_level * usual_threads();
}

bool is_worth_streaming(double bytes) {
  return bytes > std::min(own_caches.last_level, kMostLastLevelBytes) && is_worth_prefetching(bytes);
}

}  // namespace dyad::detail::cpu
