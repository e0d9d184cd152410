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

// How many threads a long call had of late, or 1. Unlike thread_limit, this makes no system call.
int usual_threads();

using RunStretch = FunctionRef<int64_t, int64_t>;

// Calls run(first, count) for stretches that cover [0, total) and start at multiples of `unit`. They run on
// as many threads as pay for work that would take one thread this long, in the default floating-point modes
// if the caller is.
void share_work(int64_t total, int64_t unit, double nanoseconds, RunStretch run);

}  // namespace dyad::detail::cpu
