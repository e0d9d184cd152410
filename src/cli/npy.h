// .npy files of format versions 1 to 3. An error's message names the file and the cause.
#pragma once

#include <filesystem>

#include "cli/host_array.h"

namespace dyad::cli {

HostArray read_npy(const std::filesystem::path& path);

// An existing file is replaced only once the new one is complete.
void write_npy(const std::filesystem::path& path, const HostArray& array);

}  // namespace dyad::cli
