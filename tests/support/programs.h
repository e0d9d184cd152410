// Checks of fused and batched calls that either device must pass. One dyad_exec for each step or item judges
// them.
#pragma once

#include <dyad/dyad.h>

#include "support/job.h"

namespace dyad::test {

using Addresses = std::vector<char*>;

struct Backend {
  // Calls `run` with the views' addresses on the device, and then brings their storage back.
  std::function<void(const std::vector<View>&, const std::function<void(const Addresses&)>& run)> reach;
  decltype(&dyad_exec_fused) fused;
  decltype(&dyad_exec_batch) batch;
  decltype(&dyad_run) run;
  decltype(&dyad_run_batch) run_batch;
};

// A job as a program of one step, and as a batch of one item.
Engine as_fused(const Backend& backend);
Engine as_batch(const Backend& backend);

void check_random_programs(const Backend& backend, int trials);
void check_largest_programs(const Backend& backend);
void check_long_programs(const Backend& backend);
void check_program_refusals(const Backend& backend);

// Everyday values, which a long program does not turn into NaNs.
View with_plain_values(Random& random, View view);

void check_random_batches(const Backend& backend);
void check_batch_refusals(const Backend& backend);

}  // namespace dyad::test
