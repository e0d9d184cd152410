// The process's one pool of workers, and the limit on how many threads a call takes from it.
#pragma once

#include <cstdint>

#include "cpu/pool/function_ref.h"

namespace dyad::detail::cpu {

// The requested count, within the cores that the affinity masks allow now. With no request it is those
// cores, within the CPU quota.
int thread_limit();

// A count of 0 withdraws the request, and has the quota read again.
void set_thread_limit(int count);

// Calls run(0) to run(parts - 1), on the calling thread and any free workers.
void run_in_parallel(int64_t parts, FunctionRef<int64_t> run);

}  // namespace dyad::detail::cpu
