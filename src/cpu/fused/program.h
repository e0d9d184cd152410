// Runs bytecode over a block of elements that stays in L1. Each instruction is a pass of its op's ordinary
// kernel, so it costs what that op costs alone. Runs of cheap float instructions share one pass, as a chain.
#pragma once

#include <vector>

#include "cpu/target.h"
#include "fusion/bytecode.h"

namespace dyad::detail::cpu {

class Program {
 public:
  // The task must outlive it. `constant_inputs` has a bit for each input that is expected to be constant over
  // a block.
  Program(TaskView task, uint32_t constant_inputs);

  // A run needs this many bytes of scratch memory, aligned to a cache line.
  [[nodiscard]] size_t scratch_bytes() const { return scratch_bytes_; }

  // This is how many passes a block of whole groups takes.
  [[nodiscard]] size_t passes_for_groups() const { return chained_.size(); }

  // `operands` has the task's inputs and then its outputs, each with `count` adjacent elements or a constant.
  void run(const Elements* operands, size_t count, char* scratch) const;

 private:
  // A block's values are numbered: the operands, the slots, and two buffers for results that have no slot.
  static constexpr size_t kMaxPlaces = FusedTask::kMaxOperands + kMaxSlots + 2;

  // One call of one of the three kinds of kernel.
  struct Pass {
    RowKernel row = nullptr;
    SelectKernel select = nullptr;
    ChainKernel chain = nullptr;
    const Params* params = &kNoParams;
    uint8_t operand[kMaxArity] = {}, result = 0;
    uint16_t first_link = 0, last_link = 0;
  };

  void add_passes(TaskView task, const Bytecode& bytecode);
  void add_chains(const Bytecode& bytecode, uint32_t constant_inputs);
  void add_chain(const Bytecode& bytecode, size_t first, size_t last);
  void run_block(std::span<const Pass> passes, Elements* places, size_t count, char* scratch) const;

  size_t input_count_, operand_count_;
  std::vector<uint8_t> sizes_;  // These are the operands' element sizes.
  // The first has a pass for each instruction. The second has chains in place of some, and takes only whole
  // groups.
  std::vector<Pass> plain_, chained_;
  std::vector<Link> links_;
  size_t block_, buffer_pitch_, scratch_bytes_;
  bool chains_need_buffers_ = true;
};

}  // namespace dyad::detail::cpu
