// Fused and batched calls on the CPU.
#include "support/programs.h"

#include <fmt/format.h>

#include "support/catch.h"
#include "support/formulas.h"
#include "support/properties.h"
#include "support/reductions.h"

namespace dyad::test {
namespace {

const Backend kCpu{[](const std::vector<View>& views, const auto& run) {
                     Addresses data(views.size());
                     std::ranges::transform(views, data.begin(), &View::data);
                     run(data);
                   },
                   dyad_exec_fused, dyad_exec_batch, dyad_run, dyad_run_batch};

TEST_CASE("a formula gives a single call's bits for every op and type", "[engine][fused]") {
  for_each_dense_job(uniform_signatures(), 300, [](const Job& job) { check_same_bits(as_fused(kCpu), job); });
  Random random(1);
  const auto signatures = all_signatures();
  for (int trial = 0; trial < 3000; ++trial)
    check_same_bits(as_fused(kCpu), random_dense_job(random, signatures, 300));
}

TEST_CASE("a program of one step and a batch of one item are that call", "[engine][fused]") {
  for (const Engine& engine : {as_fused(kCpu), as_batch(kCpu)}) {
    for_each_scattered_job(all_signatures(), 200, [&](const Job& job) { check_same_bits(engine, job); });
    check_overlaps(engine);
    check_aliases(engine);
  }
}

TEST_CASE("random programs give the bits of one call for each step", "[engine][fused]") {
  check_random_programs(kCpu, 400);
}

TEST_CASE("random formulas give each output the bits of one call for each step", "[engine][fused]") {
  check_random_formulas(kCpu, 600);
}

TEST_CASE("random reductions have the bits of a tree of pairs", "[engine][fused][reductions]") {
  fmt::print("digest of short reductions: {:016x}\n", check_random_reductions(kCpu, 1500, 2000));
}

TEST_CASE("long reductions have those bits on any number of threads",
          "[engine][fused][reductions][threads]") {
  dyad_set_threads(GENERATE(1, 2, 0));
  fmt::print("digest of long reductions: {:016x}\n", check_random_reductions(kCpu, 100, 200000));
  dyad_set_threads(0);
}

TEST_CASE("random formulas with reductions have the bits of their steps", "[engine][fused][reductions]") {
  check_random_reducing_formulas(kCpu, 800, 2000);
  check_random_reducing_formulas(kCpu, 60, 150000);
}

TEST_CASE("a batch of formulas gives the results of running each in order", "[fused][threads]") {
  check_formula_batches(kCpu);
}

TEST_CASE("a bad formula is refused with nothing written", "[fused]") { check_formula_refusals(kCpu); }

TEST_CASE("programs with the most inputs and steps are right", "[engine][fused]") {
  check_largest_programs(kCpu);
}

TEST_CASE("programs over long arrays are right", "[engine][fused][threads]") { check_long_programs(kCpu); }

TEST_CASE("a bad program is refused by its step or input", "[fused]") { check_program_refusals(kCpu); }

TEST_CASE("a batch gives the results of one call for each item, in order", "[fused][threads]") {
  check_random_batches(kCpu);
}

TEST_CASE("a batch with a bad item writes nothing", "[fused]") { check_batch_refusals(kCpu); }

}  // namespace
}  // namespace dyad::test
