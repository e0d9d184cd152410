// Writes the PTX of each node that touches no array.
#pragma once

#include "cuda/generated/ptx_text.h"
#include "cuda/generated/whole_ops.h"

namespace dyad::detail::gpu {

class PtxOperations {
 public:
  PtxOperations(PtxText& text, const Bytecode& bytecode) : text_(text), bytecode_(bytecode) {}

  // Computes one lane from the registers of the node's operands, and gives the result's register.
  std::string write(const TraceNode& node, const std::string& a, const std::string& b, const std::string& c);
  // Gives the tables and the functions that those lanes need.
  [[nodiscard]] std::string definitions() const { return tables_text_ + whole_ops_.text(); }

 private:
  std::string convert(DType to, DType from, const std::string& a);
  std::string look_up(const TraceNode& node, const std::string& index);
  std::string call(const TraceNode& node, const std::string& x, const std::string& y);

  PtxText& text_;
  const Bytecode& bytecode_;
  std::vector<uint64_t> tables_;  // These are their addresses on the host.
  std::string tables_text_;
  WholeOps whole_ops_;
};

}  // namespace dyad::detail::gpu
