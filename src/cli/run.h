// `dyad run` and `dyad eval`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <dyad/device.h>
#include <dyad/function.h>
#include "reduction_options.h"

namespace dyad::cli {

struct RunOptions {
  std::optional<std::string> output, dtype;
  std::vector<std::string> extras;
  ReductionOptions reduction;
  Device device = Device::cpu();
};

void run(Function function, const std::vector<std::string>& operands, const RunOptions& options);

// Each binding is NAME=OPERAND.
void evaluate_formula(const std::string& formula, const std::vector<std::string>& bindings,
                      const RunOptions& options);

}  // namespace dyad::cli
