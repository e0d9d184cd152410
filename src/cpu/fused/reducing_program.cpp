#include "cpu/fused/reducing_program.h"

#include <utility>

namespace dyad::detail::cpu {
namespace {

ReducingProgram::Part make_part(const Bytecode& bytecode, const std::vector<int>& values,
                                std::span<const PlaceUse> uses) {
  ReducingProgram::Part part;
  if (values.empty()) return part;
  part.program.emplace(bytecode, values, uses);
  const std::vector<int> other_readers = bytecode.count_readers_outside(values);
  for (const int value : values) {
    const Instruction& instruction = bytecode.maker_of(value);
    for (const int operand : instruction.operands()) {
      if (std::ranges::count(values, operand) + std::ranges::count(part.reads, operand) == 0)
        part.reads.push_back(operand);
    }
    if (instruction.action == Action::Write) part.writes.push_back(instruction.output);
    if (other_readers[value] > 0) part.writes.push_back(value);
  }
  return part;
}

// Whether the phase computes the value, and only one reduction reads it.
bool is_only_reduced(int value, const Phase& phase, std::span<const int> readers) {
  return readers[value] == 1 && std::ranges::count(phase.per_element, value) > 0;
}

std::optional<uint64_t> find_undecided(const Bytecode& bytecode, const Phase& phase,
                                       const ReducingProgram::Part& part, std::span<const int> readers) {
  if (phase.reductions.size() != 1) return std::nullopt;
  const Instruction& reduction = bytecode.maker_of(phase.reductions.front());
  const auto is_operand = [&](int value) {
    return value == reduction.operand[kX] && is_only_reduced(value, phase, readers);
  };
  if (!std::ranges::all_of(part.writes, is_operand)) return std::nullopt;
  if (reduction.operand[kY] >= 0) return identity_of(reduction.op, reduction.result);
  return reduction.params.mode == kMayStopEarly ? std::optional(reduction.params.extra[0]) : std::nullopt;
}

}  // namespace

ReducingProgram::ReducingProgram(Bytecode of_task, std::span<const Phase> its_phases,
                                 std::span<const PlaceUse> operand_uses, bool is_along)
    : bytecode(std::move(of_task)),
      uses_for_elements(operand_uses.begin(), operand_uses.end()),
      uses_for_groups(bytecode.types.size()),
      is_held(bytecode.types.size()) {
  for (int value = bytecode.operand_count; value < bytecode.value_count(); ++value) {
    const bool is_per_line =
        is_along ? bool{bytecode.is_per_group[value]} : bytecode.is_made_by(value, Action::Position);
    uses_for_elements.push_back(is_per_line ? PlaceUse::PerRow : PlaceUse::Near);
  }
  // The groups are a single line, along which only a single element is constant.
  for (int i = 0; i < bytecode.input_count; ++i)
    uses_for_groups[i] = operand_uses[i] == PlaceUse::Single ? PlaceUse::Single : PlaceUse::Near;

  const std::vector<int> readers = bytecode.count_readers_outside({});
  for (const Phase& phase : its_phases) {
    PhaseCode& code = phases.emplace_back();
    code.per_group = make_part(bytecode, phase.per_group, uses_for_groups);
    code.per_element = make_part(bytecode, phase.per_element, uses_for_elements);
    code.undecided = find_undecided(bytecode, phase, code.per_element, readers);
    for (const int value : code.per_element.reads) is_held[value] = true;
    std::vector<PlaceUse> with_totals = uses_for_elements;
    for (const int value : phase.reductions) {
      const Instruction& reduction = bytecode.maker_of(value);
      const int operand = reduction.operand[kX];
      code.reductions.push_back({value, operand, Combiner(reduction.op, reduction.result),
                                 reduction.operand[kY],
                                 target().find_reducer(reduction.op, reduction.type).search});
      if (std::ranges::count(phase.per_element, operand) == 0) is_held[operand] = true;
      if (is_along && reduction.op == OpId::Add && is_only_reduced(operand, phase, readers))
        with_totals[operand] = PlaceUse::TakesTotals;
    }
    if (with_totals != uses_for_elements && generates_loops())
      code.summing = make_part(bytecode, phase.per_element, with_totals);
    for (const Part* part : {&code.per_group, &code.per_element, &code.summing})
      scratch_bytes = std::max(scratch_bytes, part->program ? part->program->scratch_bytes() : 0);
  }
  for (int value = 0; value < bytecode.value_count(); ++value) {
    if (value < bytecode.operand_count || bytecode.is_per_group[value] ||
        bytecode.is_made_by(value, Action::Position))
      is_held[value] = false;
  }
}

}  // namespace dyad::detail::cpu
