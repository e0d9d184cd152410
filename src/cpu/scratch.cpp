#include "cpu/scratch.h"

#include <pthread.h>

#include <cstdlib>
#include <optional>
#include <utility>

namespace dyad::detail::cpu {

// A thread_local owner would be gone by the time that exit handlers call.
Scratch* thread_scratch() {
  static const std::optional<pthread_key_t> key = [] {
    pthread_key_t made{};
    return pthread_key_create(&made, std::free) == 0 ? std::optional(made) : std::nullopt;
  }();
  void* scratch = key ? pthread_getspecific(*key) : nullptr;
  if (key && scratch == nullptr) {
    scratch = std::aligned_alloc(alignof(Scratch), sizeof(Scratch));
    if (pthread_setspecific(*key, scratch) != 0) std::free(std::exchange(scratch, nullptr));
  }
  return static_cast<Scratch*>(scratch);
}

}  // namespace dyad::detail::cpu
