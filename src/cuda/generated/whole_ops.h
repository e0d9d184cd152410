// Picks functions out of the PTX that nvcc made of whole_ops.cu. The driver compiles all that it is given, so
// a kernel takes only those that it calls.
#pragma once

#include <set>
#include <string>

#include "fusion/bytecode.h"

namespace dyad::detail::gpu {

class WholeOps {
 public:
  // Gives the name of the function for an Apply, and adds that function to the text.
  std::string name_for(const Instruction& instruction);
  // Gives the functions that have been named, with the functions and tables that they need.
  [[nodiscard]] std::string text() const;

 private:
  std::set<size_t> definitions_;
};

}  // namespace dyad::detail::gpu
