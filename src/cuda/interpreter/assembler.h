// Turns a task and its plan into a script, and launches it.
#pragma once

#include "cuda/interpreter/script.h"
#include "cuda/runtime.h"
#include "fusion/bytecode.h"

namespace dyad::detail::gpu {

class Assembler {
 public:
  // `values` are those of the binding. For a batch, the plan stands for any length and any addresses.
  Assembler(TaskView task, const PlanView& plan, const uint64_t* values, bool is_batch, cudaStream_t stream);

  void launch();

  // Sets the item's first_tile and adds it. If the script is full, it first launches the items so far.
  void add_item(BatchItem item);

 private:
  template <class T>
  Section<T> append(std::span<const T> items);
  void lay_out(const PlanView& plan, std::span<ScriptOperand> terminals, int slot_count);
  void upload(std::span<const AxisWithDivisor> steps);

  Script script_;
  size_t used_bytes_ = 0;
  int word_size_, most_shared_bytes_ = 0;
  unsigned shared_bytes_ = 0;
  cudaStream_t stream_;
  std::optional<StreamBuffer> far_steps_;
};

}  // namespace dyad::detail::gpu
