// Runs a pass's bytecode on elements that lie side by side. Cheap instructions share generated loops, in
// which their values stay in registers. Any other instruction is a call of its ordinary kernel, over a block
// that stays in L1.
#pragma once

#include "cpu/fused/loop.h"
#include "cpu/fused/tuning.h"
#include "cpu/target.h"
#include "fusion/bytecode.h"

namespace dyad::detail::cpu {

struct alignas(kCacheLine) CacheLine {
  CacheLine() {}  // NOLINT(modernize-use-equals-default): leaves it unset
  char bytes[kCacheLine];
};

// It depends on no address or extent, and serves any number of threads.
class Program {
 public:
  // It runs the instructions that make these values. `uses` has an entry for each value that they share with
  // the outside. Such a value takes totals only if a loop can make them.
  Program(const Bytecode& bytecode, std::span<const int> values, std::span<const PlaceUse> uses);
  // Gives the process's one program for all of a task, with these uses of its operands.
  static std::shared_ptr<const Program> shared(const FusedTask& task, std::span<const PlaceUse> uses);
  Program(const FusedTask& task, std::span<const PlaceUse> uses) : Program(write_bytecode(task), uses) {}

  // A run needs this many bytes of scratch memory, aligned to a cache line.
  [[nodiscard]] size_t scratch_bytes() const { return buffer_bytes_ + loop_bytes_; }
  // It passes over each block this many times.
  [[nodiscard]] size_t sweep_count() const { return sweeps_.size(); }
  // Such a program needs no blocks, and so takes rows of any length and number at once.
  [[nodiscard]] bool is_one_loop() const { return sweeps_.size() == 1 && sweeps_.front().loop; }

  // Each element that it stores of this value is the sum of 2^this.
  [[nodiscard]] int log2_of_total(int value) const { return log2_of_totals_[value]; }
  // A row must have a multiple of so many columns.
  [[nodiscard]] int64_t column_unit() const { return column_unit_; }

  // `operands` has, by their values, the elements that the instructions share with the outside.
  void run(const Elements* operands, int64_t columns, int64_t rows, char* scratch) const;

 private:
  // Where a value is: in an operand, or else in a buffer of the scratch memory.
  struct Home {
    int operand = -1;
    size_t buffer = 0;
    PlaceUse use = PlaceUse::Near;
    int size = 0;  // This is an element's.
    int log2_of_total = 0;

    [[nodiscard]] bool is_constant() const { return cpu::is_constant(use); }
    [[nodiscard]] int64_t bytes_for(int64_t columns) const {
      return is_constant() ? 0 : columns * size >> log2_of_total;
    }
  };

  // The part of the operands that the sweeps take at once.
  struct Piece {
    int64_t first_column, columns, first_row, rows;
  };

  // One call of a generated loop or of a kernel.
  struct Sweep {
    std::optional<Loop> loop{};
    RowKernel row = nullptr;
    SelectKernel select = nullptr;
    Params params{};
    std::vector<Home> places{};  // A kernel has its three operands, and then its result.
  };

  class Builder;

  Program(const Bytecode& bytecode, std::span<const PlaceUse> uses)
      : Program(bytecode, bytecode.made_values(), uses) {}

  void run_sweep(const Sweep& sweep, const Elements* operands, Piece piece, char* scratch) const;

  std::vector<Sweep> sweeps_;
  std::vector<int> log2_of_totals_;
  int64_t block_ = 0, column_unit_ = 1;
  size_t buffer_pitch_ = 0, buffer_bytes_ = 0, loop_bytes_ = 0;
};

}  // namespace dyad::detail::cpu
