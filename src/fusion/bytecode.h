// A pass's steps as the instructions that both devices start from. Each conversion is an instruction of its
// own, so an op meets only its compute type.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/fused_task.h"

namespace dyad::detail {

enum class Action : uint8_t {
  Apply,     // op(x, y)
  Convert,   // x as the result's type. It only copies if the two types share their bits.
  Select,    // x where the third operand, a bool, is set, and otherwise y
  Write,     // It stores x in an output.
  Reduce,    // It combines the elements of each group of x with the op.
  Position,  // It has no operand, and gives each element its position in its group.
};

struct Instruction {
  Action action;
  DType type, result;  // It reads x and y as the first, which has the size of their own types.
  std::array<int, kMaxArity> operand;  // These are values, and -1 for those that it lacks.
  OpId op{};
  Params params{};
  int output = -1;  // A Write stores to this value.

  [[nodiscard]] std::span<const int> operands() const {
    return {operand.begin(), std::ranges::find(operand, -1)};
  }
};

// The values are the task's inputs, its outputs, and then the result of each instruction. Every Write comes
// after the last read of an input, since an output may be that input.
struct Bytecode {
  int input_count, operand_count;
  std::vector<Instruction> instructions;
  std::vector<DType> types;  // This has the type of each value.
  // In a pass with reductions, this says which values have a single element for each group.
  std::vector<bool> is_per_group{};

  [[nodiscard]] const Instruction& maker_of(int value) const { return instructions[value - operand_count]; }
  [[nodiscard]] int value_count() const { return static_cast<int>(types.size()); }
  [[nodiscard]] bool is_made_by(int value, Action action) const {
    return value >= operand_count && maker_of(value).action == action;
  }
  // Lists the values that the instructions make.
  [[nodiscard]] std::vector<int> made_values() const;
  // Counts each value's reads, but for those by the instructions that make these values.
  [[nodiscard]] std::vector<int> count_readers_outside(std::span<const int> values) const;
};

// A search becomes the least of the positions that pass its test, unless the back end has a kernel for it. It
// is then a Reduce whose y is the wanted value.
enum class Searches : uint8_t { Expand, Keep };

Bytecode write_bytecode(const FusedTask& task, Searches searches = Searches::Expand);

// Gives bytes that are equal for two tasks only if their bytecodes are. Layouts play no part.
std::string key_of_steps(const FusedTask& task);

template <class T>
void append_bytes(std::string& key, const T& item) {
  static_assert(std::has_unique_object_representations_v<T>);
  key.append(reinterpret_cast<const char*>(&item), sizeof item);
}

}  // namespace dyad::detail
