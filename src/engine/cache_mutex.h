#pragma once

#include <ops/attributes.h>

#include <mutex>

namespace dyad::detail {

// Guards the process's caches of formulas and of their code, and is held only to look up or insert. A fork
// waits for it, so the child gets whole caches, and never finds the mutex locked.
extern std::mutex cache_mutex;

}  // namespace dyad::detail
