// Turns faults into exceptions whose message names the op, the operand and the cause.
#pragma once

#include <dyad/error.h>
#include <dyad/layout.h>
#include <loops/plan/task.h>

#include <new>
#include <span>
#include <string>

namespace dyad::detail {

constexpr const char* operand_name(int operand) { return operand == kX ? "x" : operand == kY ? "y" : "z"; }

// Gives "1 input" or "2 inputs".
std::string counted(size_t count, std::string_view noun);

// The operand and z let the message show shapes. They are null for a fault that a kernel found.
std::string describe(const Fault& fault, std::string_view name, const ShapeRef* operand = nullptr,
                     const ShapeRef* z = nullptr);

// These throw a dyad::Error for a bad argument.
[[noreturn]] void refuse(const std::string& reason);
[[noreturn]] void refuse(OpId op, const std::string& reason);

inline void throw_if(const Fault& fault, OpId op) {
  if (fault) [[unlikely]]
    refuse(op, describe(fault, operand_name(fault.operand)));
}

[[noreturn]] void rethrow_with_prefix(const char* part, int64_t index, const Error& error);

// Puts "step 3: " or the like before the message of an error that `work` throws.
template <class Work>
void with_error_prefix(const char* part, int64_t index, Work work) {
  try {
    work();
  } catch (const Error& error) {
    rethrow_with_prefix(part, index, error);
  }
}

// Only CUDA and the operating system can fail in other ways than these two, so the rest count as the
// device's.
inline dyad_status status_of(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return error->status();
  return dynamic_cast<const std::bad_alloc*>(&exception) != nullptr ? DYAD_OUT_OF_MEMORY : DYAD_DEVICE_ERROR;
}

inline const char* message_of(const std::exception& exception) {
  return dynamic_cast<const std::bad_alloc*>(&exception) != nullptr ? "out of memory" : exception.what();
}

}  // namespace dyad::detail
