// `dyad run`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <dyad/device.h>

namespace dyad::cli {

struct RunOptions {
  std::string op, x, y;
  std::optional<std::string> output, dtype;
  std::vector<std::string> extras;
  Device device = Device::cpu();
};

void run(const RunOptions& options);

}  // namespace dyad::cli
