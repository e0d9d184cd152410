#include "cpu/fused/program.h"

#include <algorithm>
#include <array>

namespace dyad::detail::cpu {
namespace {

// A longer run of instructions is cut into several chains. Each instruction takes a link at most.
constexpr size_t kLongestChain = 32;

// A buffer starts with a spare line. It holds the value when that is constant, and spreads buffers over the
// cache's sets.
constexpr size_t kSpareBytes = kCacheLine;

RowKernel kernel_for(const Instruction& instruction) {
  const DType type = instruction.type;
  if (instruction.action == Action::Apply)
    return target().find_kernel(instruction.op, type, {type, type, instruction.result}).run;
  if (!share_bits(type, instruction.result)) return target().find_converter(instruction.result, type);
  const DType bits = integer_type(log2_size_of(type), false);
  return target().find_kernel(OpId::CopyPws, bits, {bits, bits, bits}).run;
}

bool widens_short_float(const Instruction& instruction) {
  return instruction.action == Action::Convert && is_short_float(instruction.type) &&
         instruction.result == DType::Float32;
}

// Whether this instruction and the next round a float32 to a short float and widen it again.
bool is_rounding(std::span<const Instruction> from) {
  return from.size() >= 2 && from[0].action == Action::Convert && from[0].type == DType::Float32 &&
         from[0].slot == kNoSlot && widens_short_float(from[1]) &&
         from[1].operand[kX].kind == Place::Kind::Latest;
}

// How many instructions from here make one piece of a chain of this type: 1, or 2 for a rounding, or 0.
size_t chain_piece(std::span<const Instruction> from, DType type) {
  const Instruction& next = from.front();
  if (type == DType::Float32 && is_rounding(from)) return 2;
  // A chain could overwrite a slot of short floats before it had read them all, so it reads those only from
  // inputs.
  if (widens_short_float(next))
    return type == DType::Float32 && next.operand[kX].kind == Place::Kind::Input ? 1 : 0;
  const bool is_cheap =
      next.action == Action::Write ||
      (next.action == Action::Apply && arithmetic_for(next.op, type, false) != Arithmetic::None);
  return is_cheap && next.type == type ? 1 : 0;
}

}  // namespace

Program::Program(TaskView task, uint32_t constant_inputs)
    : input_count_(static_cast<size_t>(task.input_count)), operand_count_(task.operands.size()) {
  for (const ShapeRef& operand : task.operands) sizes_.push_back(static_cast<uint8_t>(size_of(operand.type)));
  const Bytecode bytecode = write_bytecode(task);
  const auto buffers = static_cast<size_t>(bytecode.slot_count) + 2;
  const size_t block_bytes = buffers <= kFewFusedBuffers ? kFusedBlockBytes : kFusedBlockBytes / 2;
  block_ = block_bytes / static_cast<size_t>(bytecode.widest_size);
  DYAD_ASSERT(block_ % kChainGroup == 0);
  buffer_pitch_ = block_bytes + kSpareBytes;
  scratch_bytes_ = buffers * buffer_pitch_;

  add_passes(task, bytecode);
  add_chains(bytecode, constant_inputs);
  chains_need_buffers_ = bytecode.slot_count > 0 || chained_.size() > 1;
  // A result that is only written goes straight to its output.
  for (std::vector<Pass>* passes : {&plain_, &chained_}) {
    const auto write = std::ranges::find_if(
        *passes, [&](const Pass& pass) { return pass.chain == nullptr && pass.result < operand_count_; });
    if (write == passes->begin() || write == passes->end() || write[-1].chain != nullptr) continue;
    if (write->operand[kX] < operand_count_ + static_cast<size_t>(bytecode.slot_count)) continue;
    write[-1].result = write->result;
    passes->erase(write);
  }
}

void Program::add_passes(TaskView task, const Bytecode& bytecode) {
  const size_t first_spare = operand_count_ + static_cast<size_t>(bytecode.slot_count);
  plain_.reserve(bytecode.instructions.size());
  for (const Instruction& instruction : bytecode.instructions) {
    Pass pass;
    for (int i = 0; i < kMaxArity; ++i) {
      // A kernel of one operand takes it as y.
      const Place place = instruction.operand[std::min(i, instruction.operand_count() - 1)];
      pass.operand[i] =
          place.kind == Place::Kind::Latest
              ? plain_.back().result
              : static_cast<uint8_t>(place.index + (place.kind == Place::Kind::Slot ? operand_count_ : 0));
    }
    // The two spare buffers take turns, so that no pass writes over its own operand.
    pass.result = static_cast<uint8_t>(instruction.action == Action::Write ? input_count_ + instruction.index
                                       : instruction.slot != kNoSlot       ? operand_count_ + instruction.slot
                                                                           : first_spare + plain_.size() % 2);
    if (instruction.action == Action::Select) {
      pass.select = target().find_select(size_of(instruction.type));
    } else {
      pass.row = kernel_for(instruction);
      DYAD_ASSERT(pass.row != nullptr);
      if (instruction.action == Action::Apply) pass.params = &task.steps[instruction.index].params;
    }
    plain_.push_back(pass);
  }
}

void Program::add_chains(const Bytecode& bytecode, uint32_t constant_inputs) {
  // A pass on constants computes one element, which is cheaper than a link.
  std::array<bool, kMaxPlaces> place_is_constant{};
  for (size_t i = 0; i < input_count_; ++i) place_is_constant[i] = (constant_inputs >> i & 1) != 0;
  std::vector<bool> is_constant;
  for (const Pass& pass : plain_) {
    is_constant.push_back(
        pass.result >= operand_count_ &&
        std::ranges::all_of(pass.operand, [&](uint8_t place) { return place_is_constant[place]; }));
    place_is_constant[pass.result] = is_constant.back();
  }

  const std::span instructions(bytecode.instructions);
  for (size_t first = 0; first < instructions.size();) {
    const DType type = widens_short_float(instructions[first]) ? DType::Float32 : instructions[first].type;
    size_t last = first;
    while (last < std::min(instructions.size(), first + kLongestChain) && !is_constant[last] &&
           target().find_chain(type) != nullptr) {
      const size_t piece = chain_piece(instructions.subspan(last), type);
      if (piece == 0) break;
      last += piece;
    }
    if (last - first < 2) {
      chained_.push_back(plain_[first++]);
      continue;
    }
    add_chain(bytecode, first, last);
    chained_.back().chain = target().find_chain(type);
    first = last;
  }
}

void Program::add_chain(const Bytecode& bytecode, size_t first, size_t last) {
  using Change = Link::Change;
  const auto first_link = static_cast<uint16_t>(links_.size());
  for (size_t i = first; i < last; ++i) {
    const Instruction& instruction = bytecode.instructions[i];
    const Pass& pass = plain_[i];
    const auto is_in_a = [&](int operand) {
      return i > first && pass.operand[operand] == plain_[i - 1].result;
    };
    const bool loads = widens_short_float(instruction) || (!is_in_a(kX) && !is_in_a(kY));
    const bool changes = !widens_short_float(instruction) && instruction.action != Action::Write;
    // An instruction joins the last link if that has not yet got so far.
    if (loads || links_.back().to != Link::kNowhere || (changes && links_.back().change != Change::None))
      links_.emplace_back();
    Link& link = links_.back();
    if (loads) {
      link.from = pass.operand[kX];
      link.loaded = instruction.type;
    }
    if (changes && instruction.action == Action::Convert) {
      link.change = instruction.result == DType::Float16 ? Change::RoundToFloat16 : Change::RoundToBFloat16;
      ++i;  // The next instruction is the rounding's other half.
    } else if (changes) {
      const bool a_is_y = is_in_a(kY) && !is_in_a(kX);
      link.change = pass.operand[kX] != pass.operand[kY] ? Change::Compute : Change::ComputeOnA;
      link.arithmetic = arithmetic_for(instruction.op, instruction.type, a_is_y);
      link.params = pass.params;
      if (link.change == Change::Compute) link.b = pass.operand[a_is_y ? kX : kY];
    }
    if (instruction.action == Action::Write || bytecode.instructions[i].slot != kNoSlot || i + 1 == last)
      link.to = plain_[i].result;
  }
  chained_.push_back({.first_link = first_link, .last_link = static_cast<uint16_t>(links_.size())});
}

void Program::run(const Elements* operands, size_t count, char* scratch) const {
  Elements places[kMaxPlaces];
  const size_t in_groups = links_.empty() ? 0 : count / kChainGroup * kChainGroup;
  for (size_t done = 0; done < count;) {
    const bool is_chained = done < in_groups;
    const size_t left = (is_chained ? in_groups : count) - done;
    const size_t part = is_chained && !chains_need_buffers_ ? left : std::min(left, block_);
    for (size_t i = 0; i < operand_count_; ++i) {
      places[i] = operands[i];
      if (!places[i].is_constant) places[i].data += done * sizes_[i];
    }
    run_block(is_chained ? chained_ : plain_, places, part, scratch);
    done += part;
  }
}

void Program::run_block(std::span<const Pass> passes, Elements* places, size_t count, char* scratch) const {
  // Only the first pass that reads an input prefetches it.
  const auto read = [&](uint8_t place) {
    const Elements elements = places[place];
    places[place].lines_ahead = 0;
    return elements;
  };
  const auto write = [&](uint8_t place, bool is_constant) {
    if (place >= operand_count_)
      places[place] = {scratch + (place - operand_count_) * buffer_pitch_ + (is_constant ? 0 : kSpareBytes),
                       is_constant, false, 0};
    return places[place];
  };
  for (const Pass& pass : passes) {
    if (pass.chain != nullptr) {
      // A place may be constant for one link and not for a later one, so each link gets its own copy.
      LinkOperands operands[kLongestChain];
      const std::span links(&links_[pass.first_link], pass.last_link - pass.first_link);
      DYAD_ASSERT(links.size() <= kLongestChain);
      for (size_t i = 0; i < links.size(); ++i) {
        if (links[i].from != Link::kNowhere) operands[i].from = read(links[i].from);
        if (links[i].b != Link::kNowhere) operands[i].b = read(links[i].b);
        if (links[i].to != Link::kNowhere) operands[i].to = write(links[i].to, false);
      }
      pass.chain(links.data(), operands, links.size(), count);
      continue;
    }
    const Elements y = read(pass.operand[kY]);
    const Elements x = read(pass.operand[kX]);
    const Elements condition = read(pass.operand[2]);
    const Elements z = write(pass.result, x.is_constant && y.is_constant && condition.is_constant);
    const size_t length = z.is_constant ? 1 : count;
    if (pass.select != nullptr) {
      pass.select(condition, x, y, z.data, length);
    } else {
      pass.row(x.data, y.data, z.data, length,
               {x.is_constant, y.is_constant, z.streams, x.lines_ahead, y.lines_ahead}, *pass.params);
    }
  }
}

}  // namespace dyad::detail::cpu
