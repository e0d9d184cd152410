#include "engine/cache_mutex.h"

#include <pthread.h>

namespace dyad::detail {

std::mutex cache_mutex;

namespace {

[[gnu::constructor]] void lock_across_forks() {
  const auto unlock = [] { cache_mutex.unlock(); };
  pthread_atfork([] { cache_mutex.lock(); }, unlock, unlock);
}

}  // namespace
}  // namespace dyad::detail
