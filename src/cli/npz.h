// One array of a .npz file, which is a zip archive of .npy files.
#pragma once

#include <functional>
#include <optional>

#include "input_file.h"

namespace dyad::cli {

// Goes by the first bytes, whatever the file is called. An archive with no members starts the second way.
inline bool is_npz(InputFile& file) { return file.peek() == "PK\3\4" || file.peek() == "PK\5\6"; }

// It gets the bytes of a .npy file, and what messages should call them.
using MemberLoader = std::function<void(ByteSource& bytes, const std::string& label)>;

// Calls `load` for the array that has this name, or for the only array. It then throws if the archive's
// checksum shows that the bytes were damaged.
void read_npz_member(int file, const std::string& file_name, const std::optional<std::string>& name,
                     const MemberLoader& load);

}  // namespace dyad::cli
