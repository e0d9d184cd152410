// The limits that Linux's control groups put on this process, as a container's `--cpus` and `--memory` do.
//
// Each function gives the tightest limit of the process's group and its ancestors, under cgroup v1 or v2.
// `root` is the folder that holds proc and sys; the default is the real one.
#pragma once

#include <ops/attributes.h>

#include <cstdint>
#include <optional>
#include <string>

namespace dyad::detail {

// In cores, rounded up.
std::optional<int64_t> read_cpu_quota(const std::string& root = "");

// In bytes.
std::optional<int64_t> read_memory_limit(const std::string& root = "");

}  // namespace dyad::detail
