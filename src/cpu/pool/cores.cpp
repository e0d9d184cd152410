#include "cpu/pool/cores.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

namespace dyad::detail::cpu {

Cores count_cores() {
  // The kernel refuses a mask that is shorter than its own, which may have 8,192 bits.
  constexpr int kSets = 8192 / CPU_SETSIZE;
  cpu_set_t caller[kSets];
  cpu_set_t process[kSets];
  if (sched_getaffinity(0, sizeof caller, caller) != 0) {
    const int online = std::max(1, static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)));
    return {online, online};
  }
  const int of_caller = CPU_COUNT_S(sizeof caller, caller);
  if (sched_getaffinity(getpid(), sizeof process, process) != 0) return {of_caller, of_caller};
  CPU_OR_S(sizeof process, process, process, caller);
  return {of_caller, CPU_COUNT_S(sizeof process, process)};
}

}  // namespace dyad::detail::cpu
