// Small inputs modelled on public bug reports against other engines, with the right results written out.
#pragma once

#include "support/job.h"

namespace dyad::test {

void check_known_faults(const Engine& engine);

}  // namespace dyad::test
