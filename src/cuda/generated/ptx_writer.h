// What the writers of both kinds of kernel share: parameters, addresses, loads, stores and traces.
#pragma once

#include <functional>

#include "cuda/generated/geometry.h"
#include "cuda/generated/ptx_operations.h"

namespace dyad::detail::gpu {

using Register = std::string;
using Lanes = std::vector<Register>;  // A value that is the same across the pack has one.

inline constexpr DType kWord = DType::UInt32;
inline constexpr DType kAddress = DType::UInt64;

class PtxWriter {
 public:
  PtxWriter(const FusedTask& task, const KernelForm& form)
      : bytecode_(write_bytecode(task)),
        form_(form),
        operations_(text_, bytecode_),
        index_(form.is_far ? kAddress : kWord),
        index_name_(ptx_type(index_)) {}

 protected:
  // Some neighbouring positions of an operand.
  struct Place {
    const OperandForm& form;
    Register start, position;
    int count;
  };

  // These three work on positions and offsets.
  Register arithmetic(const char* instruction, const auto&... operands) {
    return text_.compute(index_, fmt::format("{}.{}", instruction, index_name_), operands...);
  }
  Register compare(const char* relation, const Register& a, const auto& b) {
    return text_.compute(DType::Bool, fmt::format("setp.{}.{}", relation, index_name_), a, b);
  }
  Register parameter(int word) { return parameter(word, index_); }

  Register parameter(int word, DType type, int byte = 0);
  Register address_at(const Place& place, DType type);
  Lanes load(const Place& place, DType type);
  void store(const Place& place, DType type, Lanes lanes);

  // Gives the lanes of each node but the stores. It asks read(value, type) for all the loads first.
  std::vector<Lanes> compute(const Trace& trace, const std::function<Lanes(int, DType)>& read);
  Register all_of(const Lanes& masks);

  // Call this before the first load.
  void wait_for_earlier_kernels();
  // Gives the whole module.
  [[nodiscard]] std::string finish() const;

  Bytecode bytecode_;
  const KernelForm& form_;
  PtxText text_;
  PtxOperations operations_;
  DType index_;
  std::string index_name_;
  Register item_ = "items";

 private:
  Register quotient(const Register& position, int period);
  Register stride_of(const OperandForm& form, DType type);
  Register offset_at(const OperandForm& form, DType type, const Register& position);
  Register moved(const Register& address, const Register& offset);
  std::vector<std::string> addresses(const Place& place, DType type, int count);
};

// This is write_ptx for a form that has a team.
std::string write_reducing_ptx(const FusedTask& task, const KernelForm& form);

}  // namespace dyad::detail::gpu
