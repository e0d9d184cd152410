// One pool of workers for all callers.
#pragma once

#include <cstdint>
#include <functional>

namespace dyad::detail::cpu {

int thread_limit();
void set_thread_limit(int count);

// Calls run(0) to run(parts - 1), on the calling thread and any free workers.
void run_in_parallel(int64_t parts, const std::function<void(int64_t)>& run);

}  // namespace dyad::detail::cpu
