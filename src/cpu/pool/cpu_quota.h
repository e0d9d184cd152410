// The limit that Linux's control groups put on this process's CPU time, as a container's `--cpus` does.
#pragma once

#include <ops/attributes.h>

#include <optional>
#include <string>

namespace dyad::detail::cpu {

// The tightest quota of the process's group and its ancestors, in cores and rounded up, under cgroup v1 or
// v2. `root` is the folder that holds proc and sys; the default is the real one.
std::optional<int> read_cpu_quota(const std::string& root = "");

}  // namespace dyad::detail::cpu
