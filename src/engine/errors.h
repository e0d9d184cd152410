// Turns faults into exceptions whose message names the op, the operand and the cause.
#pragma once

#include <dyad/error.h>
#include <dyad/layout.h>
#include <loops/plan/task.h>

#include <functional>
#include <new>
#include <span>
#include <string>

namespace dyad::detail {

constexpr const char* operand_name(int operand) { return operand == kX ? "x" : operand == kY ? "y" : "z"; }

// An operand, and what a message calls it: a word such as "x", or a noun with a number, such as "input 3".
struct OperandName {
  int operand;
  const char* word;
  int number = -1;
};

constexpr OperandName pairwise_name(int operand) { return {operand, operand_name(operand)}; }
std::string text_of(OperandName name);

// These give a name with marks around it. refuse() takes the marks out of its message, and lists the names as
// the Error's mentions, so that a caller's own names can replace them.
std::string mention(int operand, std::string_view name);
inline std::string mention(OperandName name) { return mention(name.operand, text_of(name)); }

// Gives "1 input" or "2 inputs".
std::string counted(size_t count, std::string_view noun);

// The operand and z let the message show shapes. They are null for a fault that a kernel found.
std::string describe(const Fault& fault, std::string_view name, const ShapeRef* operand = nullptr,
                     const ShapeRef* z = nullptr);

Error::Cause cause_of(const Fault& fault);

// These throw a dyad::Error for a bad argument.
[[noreturn]] void refuse(const std::string& reason, Error::Cause cause = Error::Cause::Other);
[[noreturn]] void refuse(OpId op, const std::string& reason, Error::Cause cause = Error::Cause::Other);
[[noreturn]] void refuse(OpId op, const Fault& fault);
[[noreturn]] void refuse_overlap(const std::string& output, const std::string& other);

inline void throw_if(const Fault& fault, OpId op) {
  if (fault) [[unlikely]]
    refuse(op, fault);
}

// Throws the error again, after the prefix, and with rename(operand, name) in place of each name that it
// mentions.
[[noreturn]] void rethrow_reworded(const Error& error, const std::string& prefix,
                                   const std::function<std::string(int, std::string_view)>& rename = {});

// Puts "step 3: " or the like before the message of an error that `work` throws.
template <class Work>
void with_error_prefix(const char* part, int64_t index, Work work) {
  try {
    work();
  } catch (const Error& error) {
    rethrow_reworded(error, part + (" " + std::to_string(index) + ": "));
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
