// Where z goes with -o. The path - is standard output.
#pragma once

#include <string>
#include <vector>

#include <dyad/any_array.h>

namespace dyad::cli {

// Throws for an output that can only be a mistake, so that it is found before any work is done.
void check_output(const std::string& path, const std::vector<std::string>& operands);

void write_output(const std::string& path, const AnyArray& z);

}  // namespace dyad::cli
