// The body of a PTX kernel as it is written, and its registers.
#pragma once

#include <fmt/format.h>

#include <string>

#include "fusion/trace.h"

namespace dyad::detail::gpu {

// Gives the PTX name of a type, such as "f32". A short float or a bool has the unsigned integer of its size.
inline std::string ptx_type(DType type) {
  const char kind = is_signed_integer(type) ? 's' : is_float(type) && !is_short_float(type) ? 'f' : 'u';
  return fmt::format("{}{}", kind, 8 * size_of(type));
}

// The same for an instruction that only moves bits between lanes.
inline const char* ptx_bits(DType lane) {
  return lane == DType::Bool ? "pred" : size_of(lane) == 8 ? "b64" : "b32";
}

class PtxText {
 public:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> form, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(body_), form, std::forward<Arguments>(arguments)...);
    body_ += '\n';
  }

  // Gives a register for a lane of this type.
  std::string fresh(DType lane) {
    return fmt::format("%{}{}", lane == DType::Bool ? 'p' : size_of(lane) == 8 ? 'd' : 'w', count_++);
  }

  std::string fresh_name(const char* stem) { return fmt::format("{}{}", stem, count_++); }

  // Writes an instruction whose result is a fresh register, and gives that register.
  template <class... Operands>
  std::string compute(DType lane, std::string_view instruction, const Operands&... operands) {
    std::string result = fresh(lane);
    body_.append(instruction).append(" ").append(result);
    (fmt::format_to(std::back_inserter(body_), ", {}", operands), ...);
    body_ += ";\n";
    return result;
  }

  [[nodiscard]] std::string body() const {
    return fmt::format(
        "{{\n.reg .pred %p<{0}>;\n.reg .b32 %w<{0}>;\n.reg .b64 %d<{0}>;\n.reg .b16 %half;\n{1}}}\n",
        count_ + 1, body_);
  }

 private:
  std::string body_;
  int count_ = 0;
};

}  // namespace dyad::detail::gpu
