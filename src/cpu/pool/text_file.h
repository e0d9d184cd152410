// Reads the small files in which Linux describes the machine and the process.
#pragma once

#include <ops/attributes.h>

#include <string>

namespace dyad::detail::cpu {

// Gives nothing for a file that cannot be read. Streams take locks, which a forked child could find held.
std::string read_text_file(const std::string& path);

}  // namespace dyad::detail::cpu
