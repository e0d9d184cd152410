#pragma once

#include <ops/attributes.h>

#include <cstdint>
#include <memory>
#include <span>

namespace dyad::detail::cpu {

// Copies machine code into pages of its own, which are never writable and executable at once. Returns null if
// the system forbids that.
std::shared_ptr<const void> make_executable(std::span<const uint8_t> code);

}  // namespace dyad::detail::cpu
