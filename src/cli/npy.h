// .npy files of format versions 1 to 3. An error's message names the file and the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <istream>

#include "host_array.h"

namespace dyad::cli {

using NpyProgress = std::function<void(int64_t done, int64_t total)>;

HostArray load_npy(std::istream& stream, const std::string& name, const NpyProgress& progress);

// An existing file is replaced only once the new one is complete.
void save_npy(const std::filesystem::path& path, const HostArray& array, const NpyProgress& progress);

}  // namespace dyad::cli
