#include "fusion/phases.h"

namespace dyad::detail {

std::vector<Phase> split_into_phases(const Bytecode& bytecode) {
  const auto visits_elements = [&](int value) {
    return !bytecode.is_per_group[value] || bytecode.maker_of(value).action == Action::Reduce;
  };
  std::vector<int> phase(bytecode.types.size());
  int last_visit = 0;
  for (int value = bytecode.operand_count; value < bytecode.value_count(); ++value) {
    for (const int operand : bytecode.maker_of(value).operands()) {
      const bool is_result = bytecode.is_made_by(operand, Action::Reduce);
      phase[value] = std::max(phase[value], phase[operand] + (is_result ? 1 : 0));
    }
    if (visits_elements(value)) last_visit = std::max(last_visit, phase[value]);
  }

  // Any other step waits for its first reader, so that few values are held from a phase to the next.
  std::vector<int> first_read(phase.size(), last_visit + 1);
  std::vector<Phase> phases(last_visit + 2);
  for (int value = bytecode.value_count(); value-- > bytecode.operand_count;) {
    const Instruction& instruction = bytecode.maker_of(value);
    if (instruction.action == Action::Position) continue;
    if (instruction.action != Action::Reduce)
      phase[value] = std::min(first_read[value], last_visit + (visits_elements(value) ? 0 : 1));
    for (const int operand : instruction.operands())
      first_read[operand] = std::min(first_read[operand], phase[value]);
    Phase& own = phases[phase[value]];
    std::vector<int>& list = instruction.action == Action::Reduce ? own.reductions
                             : visits_elements(value)             ? own.per_element
                                                                  : own.per_group;
    list.insert(list.begin(), value);
  }
  return phases;
}

}  // namespace dyad::detail
