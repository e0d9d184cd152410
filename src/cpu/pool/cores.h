// The cores that the affinity masks allow. Dyad reads the masks and never changes them.
#pragma once

#include <ops/attributes.h>

namespace dyad::detail::cpu {

struct Cores {
  int of_caller;   // which a worker inherits if this thread starts it
  int of_process;  // the caller's together with the main thread's, since either may be pinned
};

// It asks the kernel each time, since the masks may change.
Cores count_cores();

}  // namespace dyad::detail::cpu
