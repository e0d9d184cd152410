// Turns faults into exceptions whose message names the op, the operand and the cause.
#pragma once

#include <dyad/detail/check.h>
#include <dyad/error.h>

#include <new>
#include <string>

namespace dyad::detail {

constexpr const char* operand_name(int operand) { return operand == kX ? "x" : operand == kY ? "y" : "z"; }

// "1 input" or "2 inputs".
std::string counted(size_t count, std::string_view noun);

// The operand and z let the message show shapes. They are null for a fault that a kernel found.
std::string describe(const Fault& fault, std::string_view name, const ArrayRef* operand = nullptr,
                     const ArrayRef* z = nullptr);
std::string describe(const Fault& fault, const Call* call);

[[noreturn]] void refuse(const std::string& reason);
[[noreturn]] void refuse(OpId op, const std::string& reason);
[[noreturn]] void rethrow_within(const char* part, int64_t index, const Error& error);

inline void throw_if(const Fault& fault, OpId op, const Call* call = nullptr) {
  if (fault) [[unlikely]]
    refuse(op, describe(fault, call));
}

// Every check of a call whose shape infos and extras are on the host.
inline void check_call(const Request& request, Op op, Call& call) {
  throw_if(check_operands(request, op, call), op.id, &call);
  throw_if(check_extras(request, call), op.id);
}

// Puts "step 3: " or the like before the message of an error that `work` throws.
template <class Work>
void within(const char* part, int64_t index, Work work) {
  try {
    work();
  } catch (const Error& error) {
    rethrow_within(part, index, error);
  }
}

// What the C interface makes of an exception.
inline dyad_status status_of(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return error->status();
  return dynamic_cast<const std::bad_alloc*>(&exception) != nullptr ? DYAD_OUT_OF_MEMORY : DYAD_DEVICE_ERROR;
}

inline const char* message_of(const std::exception& exception) {
  return dynamic_cast<const std::bad_alloc*>(&exception) != nullptr ? "out of memory" : exception.what();
}

}  // namespace dyad::detail
