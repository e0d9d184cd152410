// Runs a call on TADs that the host can read, on either device.
#pragma once

#include <loops/entry.h>

#include <functional>
#include <memory>

namespace dyad::detail {

// What the calls below need of a device.
struct TadDevice {
  // Runs an ordinary call. A null range stands for all of z.
  std::function<void(const Op& op, const Request& request, const Range* range)> run;
  std::function<std::shared_ptr<void>(size_t bytes)> allocate;
};

// The range counts TADs, and null stands for all of them. Throws dyad::Error.
void run_tads(const Op& op, const TadRequest& request, const Range* range, const TadDevice& device);

// Runs one of the five kinds of broadcast that ignore the TAD buffers, and have their own units for the
// range.
void run_loop_kind(const Op& op, const TadRequest& request, sd::LoopKind::Kind kind, Range range,
                   const TadDevice& device);

}  // namespace dyad::detail
