// Where z goes with -o. The path - is standard output.
#pragma once

#include <string>

#include <dyad/any_array.h>

namespace dyad::cli {

// Throws for an output that would destroy other data or mislead its reader. Call it before any work is done.
void check_output(const std::string& path);

void write_output(const std::string& path, const AnyArray& z);

}  // namespace dyad::cli
