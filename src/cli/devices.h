// Runs an op on the command's arrays, on either device.
#pragma once

#include <dyad/device.h>

#include <span>

#include "core/op_lookup.h"
#include "host_array.h"

namespace dyad::cli {

void execute(Device device, const detail::NamedOp& op, const HostArray& x, const HostArray& y, HostArray& z,
             std::span<const double> extras);

}  // namespace dyad::cli
