#include "cpu/scratch.h"

#include <pthread.h>

#include <cstdlib>
#include <new>
#include <optional>

#include "engine/host_memory.h"

namespace dyad::detail::cpu {
namespace {

// A thread_local owner would be gone by the time that exit handlers call. The key is made when the library
// loads, since a forked child could find a first call's guard held for ever.
const std::optional<pthread_key_t> scratch_key = []() noexcept {
  pthread_key_t made{};
  return pthread_key_create(&made, std::free) == 0 ? std::optional(made) : std::nullopt;
}();

}  // namespace

Scratch& thread_scratch() {
  if (!scratch_key) throw std::bad_alloc();
  void* scratch = pthread_getspecific(*scratch_key);
  if (scratch == nullptr) {
    HostMemory memory = allocate_on_host(sizeof(Scratch), "a thread's scratch memory");
    if (pthread_setspecific(*scratch_key, memory.get()) != 0) throw std::bad_alloc();
    scratch = memory.release();
  }
  return *static_cast<Scratch*>(scratch);
}

}  // namespace dyad::detail::cpu
