// Checks, plans and runs a request on the CPU. Both forms throw dyad::Error.
#pragma once

#include <dyad/detail/entry.h>

namespace dyad::detail::cpu {

// All of z, on several threads if that pays.
void execute(const Request& request);

// A range of z, on the calling thread. `custom` replaces the request's op unless it is null.
void execute(const Request& request, Range range, RowKernel custom);

}  // namespace dyad::detail::cpu
