#include "api/status.h"

#include <array>
#include <cstdio>

namespace {

// The buffer is fixed, so that reporting a failed allocation needs none.
thread_local std::array<char, 2048> last_error;

}  // namespace

[[gnu::noinline]] int dyad::detail::report(const std::exception& error) {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message_of(error)));
  return status_of(error);
}

const char* dyad_last_error() { return last_error.data(); }
