#include "cuda/interpreter/commands.h"

#include <algorithm>
#include <cstring>

namespace dyad::detail::gpu {
namespace {

using Code = Command::Code;

// These conversions are common enough to have code that is unrolled over a thread's registers.
bool converts_in_registers(DType to, DType from) {
  return to == DType::Float32 || to == DType::Float64 || (is_short_float(to) && from == DType::Float32);
}

class CommandWriter {
 public:
  CommandWriter(TaskView task, const Bytecode& bytecode)
      : task_(task),
        float_type_(bytecode.widest_size > 4 ? DType::Float64 : DType::Float32),
        commands_{{}, {}, bytecode.slot_count} {
    for (const Instruction& instruction : bytecode.instructions) add_instruction(instruction);
    add(Code::Finish, Command::kA);
  }

  Commands take() && { return std::move(commands_); }

 private:
  Command& add(Code code, int b) {
    return commands_.list.emplace_back(
        Command{code, static_cast<uint8_t>(b), 0, Command::kNone, {}, {}, 0, 0});
  }

  [[nodiscard]] uint8_t b_for(Place place) const {
    if (place.kind == Place::Kind::Latest) return latest_;
    return static_cast<uint8_t>(place.index + (place.kind == Place::Kind::Slot ? Command::kFirstSlot : 0));
  }

  [[nodiscard]] bool is_number(uint8_t b) const {
    return b < task_.input_count && task_.operands[b].length == 1;
  }

  void take(uint8_t b) {
    if (b != Command::kA) add(Code::Take, b);
  }

  void add_instruction(const Instruction& instruction) {
    uint8_t b[kMaxArity] = {};
    for (int i = 0; i < kMaxArity; ++i)
      b[i] = b_for(instruction.operand[std::min(i, instruction.operand_count() - 1)]);
    // A number is cheaper as b, since it then need not be spread over the lanes.
    const bool a_is_y = b[kX] != Command::kA && (b[kY] == Command::kA || is_number(b[kX]));
    const Arithmetic arithmetic = arithmetic_for(instruction.op, instruction.type, a_is_y);

    if (instruction.action == Action::Write) {
      take(b[kX]);
      add(Code::Write, static_cast<uint8_t>(task_.input_count + instruction.index));
      return;
    }
    if (instruction.action == Action::Select) {
      add(Code::Test, b[2]);
      take(b[a_is_y ? kY : kX]);
      add(a_is_y ? Code::ChooseB : Code::ChooseA, b[a_is_y ? kX : kY]);
    } else if (instruction.action == Action::Convert && share_bits(instruction.type, instruction.result)) {
      add(Code::Take, b[kX]);
    } else if (instruction.action == Action::Convert &&
               converts_in_registers(instruction.result, instruction.type)) {
      add(Code::Convert, b[kX]);
    } else if (instruction.action == Action::Apply && arithmetic != Arithmetic::None) {
      take(b[a_is_y ? kY : kX]);
      const uint8_t other = b[kX] == b[kY] ? Command::kA : b[a_is_y ? kX : kY];
      const Code code = instruction.type != float_type_ ? Code::Compute
                        : is_number(other)              ? Code::ComputeWithNumber
                                                        : Code::ComputeFloat;
      add(code, other).op = static_cast<uint8_t>(arithmetic);
    } else {
      return add_in_slots(instruction, b[kX], b[kY]);
    }
    finish(instruction, instruction.slot == kNoSlot ? Command::kNone : instruction.slot);
    latest_ = Command::kA;
  }

  // Any other op or conversion is a short loop over slots, which keeps all of them in one kernel small.
  void add_in_slots(const Instruction& instruction, uint8_t x, uint8_t y) {
    const bool is_same = x == y;
    // The value in a goes first, before fetching the other replaces it.
    if (y == Command::kA) y = in_slot(y, x);
    x = is_same && y >= Command::kFirstSlot ? y : in_slot(x, y);
    y = is_same ? x : in_slot(y, x);
    Command& command =
        add(instruction.action == Action::Apply ? Code::Apply : Code::ConvertInSlot, x - Command::kFirstSlot);
    command.y = y - Command::kFirstSlot;
    command.op = static_cast<uint8_t>(instruction.op);
    // A thread reads each chunk before it writes it, so the result may replace an operand in a spare slot.
    const uint8_t slot = instruction.slot != kNoSlot ? instruction.slot : spare_slot(0);
    finish(instruction, slot);
    latest_ = slot + Command::kFirstSlot;
  }

  // Puts b in a slot that is not `other`, unless it is in one already.
  uint8_t in_slot(uint8_t b, uint8_t other) {
    if (b >= Command::kFirstSlot) return b;
    take(b);
    uint8_t& keep = commands_.list.back().keep;
    if (keep == Command::kNone) keep = spare_slot(other == spare_slot(0) + Command::kFirstSlot ? 1 : 0);
    return keep + Command::kFirstSlot;
  }

  uint8_t spare_slot(int which) {
    if (spare_[which] == Command::kNone) spare_[which] = static_cast<uint8_t>(commands_.slot_count++);
    return spare_[which];
  }

  void finish(const Instruction& instruction, uint8_t keep) {
    Command& command = commands_.list.back();
    command.keep = keep;
    command.type = instruction.type;
    command.result = instruction.result;
    if (instruction.action == Action::Apply) command.params = index_of(task_.steps[instruction.index].params);
  }

  // Most steps have the same params, so each is stored once. Its padding is cleared, so that scripts can be
  // compared.
  uint8_t index_of(const Params& params) {
    Params plain;
    std::memset(&plain, 0, sizeof plain);
    std::ranges::copy(params.extra, plain.extra);
    plain.mode = params.mode;
    plain.x_is_signed = params.x_is_signed;
    plain.y_is_signed = params.y_is_signed;
    plain.extra_is_signed = params.extra_is_signed;
    auto same = std::ranges::find_if(commands_.params, [&](const Params& other) {
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison, cert-exp42-c, cert-flp37-c): padding is zero
      return std::memcmp(&other, &plain, sizeof plain) == 0;
    });
    if (same == commands_.params.end()) same = commands_.params.insert(same, plain);
    return static_cast<uint8_t>(same - commands_.params.begin());
  }

  TaskView task_;
  DType float_type_;  // It fills a word.
  Commands commands_;
  uint8_t latest_ = Command::kA;  // This says where the latest result is.
  uint8_t spare_[2] = {Command::kNone, Command::kNone};
};

}  // namespace

Commands write_commands(TaskView task, const Bytecode& bytecode) {
  return CommandWriter(task, bytecode).take();
}

}  // namespace dyad::detail::gpu
