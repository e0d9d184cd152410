// Who may use a file.
#pragma once

#include <ops/attributes.h>

#include <filesystem>

namespace dyad::detail::npy {

// Gives the open file `to` the owner, group, mode and extended attributes of `from`. The attributes hold the
// ACL. It returns false if this process may not give all of them.
bool copy_permissions(const std::filesystem::path& from, int to);

}  // namespace dyad::detail::npy
