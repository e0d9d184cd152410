// One array of a .npz file, which is a zip archive of .npy files.
#pragma once

#include <functional>
#include <optional>

#include "input_file.h"

namespace dyad::cli {

// Goes by the first bytes, whatever the file is called.
bool is_npz(InputFile& file);

// Calls `load` with the bytes of the array that has this name, or of the only array, and with what messages
// should call it. It then checks the archive's checksum, and throws if the bytes were damaged.
void read_npz_member(InputFile& file, const std::optional<std::string>& name,
                     const std::function<void(ByteSource& bytes, const std::string& label)>& load);

}  // namespace dyad::cli
