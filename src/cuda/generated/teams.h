// Chooses the teams of threads that a pass with reductions gets. Any choice gives the same bits.
#pragma once

#include "cuda/generated/geometry.h"

namespace dyad::detail::gpu {

// A team takes at least 2^5 elements of a group that is cut, and a group has fewer than 2^63.
inline constexpr size_t kMostLaunches = 13;

// Each launch but the last cuts the groups into segments, whose partial results the next launch reads.
struct Launches {
  std::vector<Geometry> geometries;
  size_t partial_bytes = 0;
};

// The task is not empty.
Launches plan_teams(const FusedTask& task);

}  // namespace dyad::detail::gpu
