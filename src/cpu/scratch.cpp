#include "cpu/scratch.h"

#include <pthread.h>

#include <cstdlib>
#include <optional>
#include <utility>

namespace dyad::detail::cpu {
namespace {

// A thread_local owner would be gone by the time that exit handlers call. The key is made when the library
// loads, since a forked child could find a first call's guard held for ever.
const std::optional<pthread_key_t> scratch_key = []() noexcept {
  pthread_key_t made{};
  return pthread_key_create(&made, std::free) == 0 ? std::optional(made) : std::nullopt;
}();

}  // namespace

Scratch* thread_scratch() {
  if (!scratch_key) return nullptr;
  void* scratch = pthread_getspecific(*scratch_key);
  if (scratch == nullptr) {
    scratch = std::aligned_alloc(alignof(Scratch), sizeof(Scratch));
    if (pthread_setspecific(*scratch_key, scratch) != 0) std::free(std::exchange(scratch, nullptr));
  }
  return static_cast<Scratch*>(scratch);
}

}  // namespace dyad::detail::cpu
