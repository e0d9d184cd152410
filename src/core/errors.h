// Turns faults into exceptions whose message names the op, the operand and the cause.
#pragma once

#include <dyad/detail/check.h>
#include <dyad/error.h>

#include <string>

namespace dyad::detail {

constexpr char operand_name(int operand) { return "xyz"[operand]; }

// `call` lets the message show shapes. It is null for a fault that a kernel found.
std::string describe(const Fault& fault, const Call* call);

[[noreturn]] void refuse(OpId op, const std::string& reason);

inline void throw_if(const Fault& fault, OpId op, const Call* call = nullptr) {
  if (fault) [[unlikely]]
    refuse(op, describe(fault, call));
}

// The request's row of the tables.
Op require_op(const Request& request);

}  // namespace dyad::detail
