#include "core/listing.h"

#include <algorithm>

#include "core/slots.h"

namespace dyad::detail {
namespace {

// The code for the step with a as its x, and with a as its y. A power takes no b.
struct Codes {
  Code forward, reverse;
};

std::optional<Codes> power_codes(const Program::Step& step, std::optional<uint64_t> exponent_bits) {
  if (!exponent_bits) return {};
  double exponent = 0;
  visit(step.types.y, [&](auto type) {
    const uint64_t bits = converted_bits<decltype(type)::kValue>(&*exponent_bits, step.compute);
    exponent = step.compute == DType::Float64 ? ieee::bit_cast<double>(bits)
                                              : ieee::bit_cast<float>(static_cast<uint32_t>(bits));
  });
  if (exponent == 2) return Codes{Code::Square, {}};
  if (wants_coarse(step.compute, step.types.z)) return {};
  if (exponent == 3) return Codes{Code::Cube, {}};
  if (exponent == 0.5) return Codes{Code::Root, {}};
  return {};
}

// None for a rare step.
std::optional<Codes> common_codes(const Program::Step& step, std::optional<uint64_t> y_bits) {
  const auto [x, y, z] = step.types;
  const bool is_float_step = is_float(step.compute);
  const bool converts_cheaply =
      is_float_step
          ? is_float(z) && (step.compute == DType::Float32 || !is_short_float(z))
          : share_bits(x, step.compute) && share_bits(y, step.compute) && share_bits(z, step.compute);
  if (!converts_cheaply) return {};
  switch (step.kernel) {
    case OpId::CopyPws: return Codes{Code::Take, Code::Take};
    case OpId::Multiply: return Codes{Code::Multiply, Code::Multiply};
    case OpId::Add: return Codes{Code::Add, Code::Add};
    case Row<OpId::Subtract>::kOp.kernel: return Codes{Code::Subtract, Code::ReverseSubtract};
    default: break;
  }
  if (!is_float_step) return {};
  switch (step.kernel) {
    case OpId::Divide: return Codes{Code::Divide, Code::ReverseDivide};
    case OpId::MaxPairwise: return Codes{Code::Max, Code::Max};
    case OpId::MinPairwise: return Codes{Code::Min, Code::Min};
    case OpId::Axpy: return Codes{Code::Axpy, Code::ReverseAxpy};
    case OpId::Pow: return power_codes(step, y_bits);
    default: return {};
  }
}

// Leaves each step's result in a, and in a slot too if a step after the next reads it.
class Coder {
 public:
  Coder(const Program& program, const InputValues& known) : program_(program) {
    for (const Program::Input& input : program.inputs) held_as_.push_back(input.array.type);
    for (const Program::Step& step : program.steps)
      codes_.push_back(common_codes(
          step, step.operand[kY] < program.input_count() ? known[step.operand[kY]] : std::nullopt));
    first_slot_ = std::ranges::all_of(codes_, [](const auto& codes) { return codes.has_value(); }) ? 0 : 2;
  }

  Listing write() && {
    for (int index = 0; index < program_.step_count(); ++index) {
      const Program::Step& step = program_.steps[index];
      const Types types{held_as_[step.operand[kX]], held_as_[step.operand[kY]], step.types.z};
      listing_.operations.push_back({step.params, types, step.kernel, step.compute});
      held_as_.push_back(codes_[index] ? add_common(step, *codes_[index]) : add_rare(step));
      in_a_ = program_.input_count() + index;
      if (step.last_use > index + 1)
        keep(slot_[index] = first_slot_ + slots_.claim(index + 1, step.last_use));
    }
    add(Code::Finish, Origin::A, 0, DType::None, DType::None);
    listing_.slot_count = first_slot_ + slots_.count();
    return std::move(listing_);
  }

 private:
  void add(Code code, Origin origin, int index, DType from, DType type) {
    if (share_bits(from, type)) from = type;
    if (code == Code::Take && origin == Origin::A && from == type) return;
    listing_.instructions.push_back({code, origin, static_cast<uint8_t>(index), from, type,
                                     static_cast<uint8_t>(listing_.operations.size() - 1)});
  }

  // With b as this value in this type.
  void add(Code code, int value, DType type) {
    const int step = value - program_.input_count();
    if (value == in_a_) return add(code, Origin::A, 0, held_as_[value], type);
    add(code, step < 0 ? Origin::Input : Origin::Slot, step < 0 ? value : slot_[step], held_as_[value], type);
  }

  void keep(int slot) { add(Code::Keep, Origin::A, slot, DType::None, DType::None); }

  // Returns the type in which a holds the result. A short float stays a float32 until it goes to z.
  DType add_common(const Program::Step& step, Codes codes) {
    const auto [x, y] = step.operand;
    const bool is_unary = step.kernel == OpId::Pow || x == y;
    const bool is_reversed = y == in_a_ && !is_unary;
    add(Code::Take, is_reversed ? y : x, step.compute);
    if (is_unary) {
      add(codes.forward, Origin::A, 0, step.compute, step.compute);
    } else {
      add(is_reversed ? codes.reverse : codes.forward, is_reversed ? x : y, step.compute);
    }
    const DType z = step.types.z;
    if (!is_short_float(z) || &step == &program_.steps.back()) {
      add(Code::Take, Origin::A, 0, step.compute, z);
      return z;
    }
    add(z == DType::Float16 ? Code::RoundToFloat16 : Code::RoundToBFloat16, Origin::A, 0, step.compute,
        step.compute);
    return step.compute;
  }

  DType add_rare(const Program::Step& step) {
    const int first = step.operand[kY] == in_a_ ? kY : kX;
    for (const int operand : {first, 1 - first}) {
      add(Code::Take, step.operand[operand], held_as_[step.operand[operand]]);
      keep(operand);
    }
    add(Code::Rare, Origin::A, 0, DType::None, DType::None);
    add(Code::Take, Origin::Slot, kX, step.types.z, step.types.z);
    return step.types.z;
  }

  const Program& program_;
  std::vector<std::optional<Codes>> codes_;
  std::vector<DType> held_as_;  // by value
  int in_a_ = -1, first_slot_;
  int slot_[kMaxSteps] = {};
  Slots slots_;
  Listing listing_;
};

}  // namespace

Listing write_instructions(const Program& program, const InputValues& known) {
  return Coder(program, known).write();
}

}  // namespace dyad::detail
