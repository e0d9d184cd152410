// The instructions that a fused call runs.
#include "fusion/bytecode.h"

#include <bit>

#include "unit/support.h"

namespace dyad::test {
namespace {

using Opcodes = std::vector<Opcode>;
using enum Opcode;

dyad_step step(int op_num, int x, int y) { return {DYAD_TRANSFORM, op_num, x, y, nullptr, 0, 0}; }

// The inputs are values 0 to 2, and the last of them is one element.
Bytecode bytecode_of(const std::vector<dyad_step>& steps, DType type = DType::Float32,
                     const InputValues& known = {}) {
  const ShapeInfo row = dense({100}, 'c', type);
  const ShapeInfo element = dense({}, 'c', type);
  const dyad_input inputs[] = {{nullptr, row.data()}, {nullptr, row.data()}, {nullptr, element.data()}};
  const auto prepared =
      prepare({inputs, 3, steps.data(), static_cast<int>(steps.size()), nullptr, row.data()});
  return write_bytecode(prepared->task, known);
}

Opcodes opcodes_of(const Bytecode& bytecode) {
  Opcodes opcodes;
  for (const Instruction& instruction : bytecode.instructions) opcodes.push_back(instruction.code);
  return opcodes;
}

TEST_CASE("a chain of steps stays in registers") {
  const Bytecode chain = bytecode_of({step(DYAD_OP_MULTIPLY, 0, 1), step(DYAD_OP_SUBTRACT, 2, 3)});
  CHECK(opcodes_of(chain) == Opcodes{Take, Multiply, ReverseSubtract, Finish});
  CHECK(chain.slot_count == 0);
}

TEST_CASE("a value that is needed later is kept, and its slot is used again") {
  const Bytecode bytecode =
      bytecode_of({step(DYAD_OP_ADD, 0, 1), step(DYAD_OP_SUBTRACT, 0, 1), step(DYAD_OP_DIVIDE, 4, 3),
                   step(DYAD_OP_MULTIPLY, 0, 2), step(DYAD_OP_ADD, 6, 5)});
  CHECK(std::ranges::count(opcodes_of(bytecode), Keep) == 2);
  CHECK(bytecode.slot_count == 1);
}

TEST_CASE("a step that z does not need is dropped") {
  CHECK(opcodes_of(bytecode_of({step(DYAD_OP_IGAMMA, 0, 1), step(DYAD_OP_ADD, 0, 1)})) ==
        Opcodes{Take, Add, Finish});
}

TEST_CASE("a power by a known exponent takes its cheap form") {
  const auto power = [](float exponent) {
    return opcodes_of(bytecode_of({step(DYAD_OP_POW, 0, 2)}, DType::Float32,
                                  {std::nullopt, std::nullopt, std::bit_cast<uint32_t>(exponent)}));
  };
  CHECK(power(2) == Opcodes{Take, Square, Finish});
  CHECK(power(3) == Opcodes{Take, Cube, Finish});
  CHECK(power(0.5) == Opcodes{Take, Root, Finish});
  CHECK(std::ranges::count(power(1.7F), Generic) == 1);
}

TEST_CASE("a 16-bit step is rounded in its register") {
  const Opcodes opcodes =
      opcodes_of(bytecode_of({step(DYAD_OP_MULTIPLY, 0, 1), step(DYAD_OP_ADD, 3, 1)}, DType::BFloat16));
  CHECK(opcodes == Opcodes{Take, Multiply, RoundToBFloat16, Add, Take, Finish});
}

}  // namespace
}  // namespace dyad::test
