// Turns an exception into the status and the message of the C interface.
#pragma once

#include "engine/errors.h"

namespace dyad::detail {

// Sets this thread's dyad_last_error, and returns the status.
int report(const std::exception& error);

template <class Work>
[[gnu::always_inline]] inline int guarded(Work work) noexcept {
  try {
    work();
    return DYAD_OK;
  } catch (const std::exception& error) {
    return report(error);
  }
}

}  // namespace dyad::detail
