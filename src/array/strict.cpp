#include "array/strict.h"

#include <dyad/strict.h>
#include <fmt/format.h>

#include <atomic>

#include "array/shapes.h"
#include "engine/errors.h"

namespace dyad::inline DYAD_ABI {
namespace {

std::atomic<bool> strict_setting = false;
std::atomic<void (*)(const char*)> warning_handler = nullptr;

// The message is written only if someone will read it.
template <class Describe>
void report_mistake(Describe describe_mistake) {
  if (strict_setting) detail::refuse(describe_mistake());
  if (const auto handler = warning_handler.load()) handler(describe_mistake().c_str());
}

// As in NumPy's assignment, the input may have extra leading axes of extent 1.
bool lines_up(Extents input, Extents z) {
  for (size_t i = 1; i <= input.size(); ++i) {
    const int64_t extent = input[input.size() - i];
    if (extent != 1 && (i > z.size() || extent != z[z.size() - i])) return false;
  }
  return true;
}

}  // namespace

void set_strict(bool is_strict) { strict_setting = is_strict; }
bool is_strict() { return strict_setting; }
void set_warning_handler(void (*handler)(const char* message)) { warning_handler = handler; }

void detail::check_pairing(std::span<const AnyArray* const> inputs, const AnyArray& z) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const AnyArray* input = inputs[i];
    if (input == nullptr || input->size() != z.size() || z.size() == 0 || lines_up(input->shape(), z.shape()))
      continue;
    report_mistake([&] {
      return fmt::format(
          "{} has shape {}, which does not broadcast to z's shape {} and would pair with it in C order; "
          "transpose or reshape it to say which is meant",
          input_name(i, inputs.size()), shape_text(input->shape()), shape_text(z.shape()));
    });
  }
}

void detail::report_truncation(DType z) {
  report_mistake([&] {
    return fmt::format(
        "the result is a float, which would lose its fraction in z's type {}; write it to a float array, and "
        "then convert that if you mean to truncate",
        name_of(z));
  });
}

}  // namespace dyad::inline DYAD_ABI
