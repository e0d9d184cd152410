// Checks, plans and runs a request on the CPU. Each function throws dyad::Error.
#pragma once

#include <dyad/detail/entry.h>

#include <memory>
#include <string_view>

#include "core/batch.h"
#include "core/host_memory.h"
#include "core/input_copy.h"
#include "core/program.h"
#include "cpu/work.h"

namespace dyad::detail::cpu {

// All of z, on several threads if that pays.
void execute(const Request& request);

// A range of z, on the calling thread. `custom` replaces the request's op unless it is null.
void execute(const Request& request, Range range, RowKernel custom);

void execute(const FusedRequest& request);
void execute(const BatchRequest& request);

// Allocates and fills the copy. `name` is the input's, for the message.
HostMemory make_copy(const InputCopy& copy, std::string_view name, Threads threads);

}  // namespace dyad::detail::cpu
