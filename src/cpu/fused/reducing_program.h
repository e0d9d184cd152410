// The code of a pass with reductions: for each phase, a program for the groups, a program for the elements,
// and the reductions' kernels.
#pragma once

#include "cpu/fused/program.h"
#include "cpu/fused/tally.h"
#include "fusion/phases.h"

namespace dyad::detail::cpu {

// It depends on no address or extent, and serves any number of threads.
struct ReducingProgram {
  // Some instructions, and what they need from outside.
  struct Part {
    std::optional<Program> program;  // It has none if there are no instructions.
    // These are values, and outputs stand for the instructions that write them.
    std::vector<int> reads, writes;
  };

  struct ReductionCode {
    int value, operand;
    Combiner combiner;
    int wanted;  // A search looks for this value with that kernel. Any other reduction has -1.
    decltype(Reducer::search) search;
  };

  struct PhaseCode {
    Part per_group, per_element;
    // This is per_element with loops that already add each vector of a value that is only summed. It takes
    // the chunks whose lines are multiples of its program's column_unit.
    Part summing;
    std::vector<ReductionCode> reductions;
    // A phase that only looks for something, as `any` does, has this result for a chunk that lacks it. It
    // stops at the first chunk with another result.
    std::optional<uint64_t> undecided{};
  };

  // `operand_uses` are for lines of elements. `is_along` says whether such a line is part of a group, or has
  // an element of each of many groups.
  ReducingProgram(Bytecode of_task, std::span<const Phase> its_phases, std::span<const PlaceUse> operand_uses,
                  bool is_along);

  Bytecode bytecode;
  std::vector<PhaseCode> phases;
  // These have an entry for each value.
  std::vector<PlaceUse> uses_for_elements, uses_for_groups;
  std::vector<bool> is_held;  // A later phase reads these elements.
  size_t scratch_bytes = 0;   // This much serves any of the programs.
};

}  // namespace dyad::detail::cpu
