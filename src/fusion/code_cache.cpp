#include "fusion/code_cache.h"

#include <fmt/format.h>

#include <cstdlib>

namespace dyad::detail {

bool must_run_steps() {
  static const bool is_set = [] {
    const char* const variable = std::getenv("DYAD_FORMULAS");  // NOLINT(concurrency-mt-unsafe): read once
    const std::string_view setting = variable == nullptr ? "" : variable;
    if (!setting.empty() && setting != "generated" && setting != "steps")
      fmt::print(stderr, "dyad: ignoring DYAD_FORMULAS={}; it takes generated or steps\n", setting);
    return setting == "steps";
  }();
  return is_set;
}

}  // namespace dyad::detail
