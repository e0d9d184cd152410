// How long the pool's threads wait.
#pragma once

#include <chrono>

namespace dyad::detail::cpu {

// An idle worker spins about as long as sleeping and being woken would take, and then sleeps.
inline constexpr std::chrono::microseconds kWorkerSpin{100};
inline constexpr std::chrono::microseconds kSpinBetweenYields{8};

// How long a caller spins for the last parts of its job before it sleeps.
inline constexpr std::chrono::microseconds kCallerSpin{100};

// A limit on threads or memory may be lifted, so a worker that failed to start is tried again after this.
inline constexpr std::chrono::milliseconds kPauseAfterFailedStart{10};

}  // namespace dyad::detail::cpu
