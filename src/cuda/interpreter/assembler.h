// Lays a task and its plan out as a script, and gathers calls that share a script into launches. It needs no
// GPU.
#pragma once

#include <functional>

#include "cuda/interpreter/script.h"
#include "engine/fused_task.h"

namespace dyad::detail::gpu {

// Everything about a call but its addresses and values.
class AssembledScript {
 public:
  // There are axes for each of the task's operands, and the task is not empty.
  AssembledScript(TaskView task, std::span<const OperandAxes> axes, int64_t length, bool is_tiled);

  // A call on flat operands may have any length, and still share a launch with this one.
  [[nodiscard]] bool can_share_launch(const AssembledScript& other) const { return bytes_ == other.bytes_; }

 private:
  friend class ScriptLaunch;

  template <class T>
  uint16_t append(std::span<const T> records);
  [[nodiscard]] ScriptOperand describe(const OperandAxes& axes, DType type, bool is_output);
  [[nodiscard]] int64_t tiles_for(int64_t length) const;
  [[nodiscard]] int64_t tile_length() const;

  std::vector<std::byte> bytes_;  // This is the script, up to its items.
  Script head_{};
  std::vector<ScriptOperand> operands_;
  std::vector<int64_t> offsets_;
  int64_t length_;
  size_t input_count_;
  unsigned word_size_, warps_ = 0;
  bool can_be_plain_ = false;
};

struct ScriptLaunchSize {
  unsigned blocks, threads, shared_bytes, word_size;
  size_t script_bytes;
};

// Runs a script, which lies at the start of a buffer of at least kShortScriptBytes, or kLongScriptBytes if it
// is longer.
using LaunchScript = std::function<void(const Script& script, const ScriptLaunchSize& size)>;

class ScriptLaunch {
 public:
  // The script must outlive it.
  ScriptLaunch(const AssembledScript& script, LaunchScript launch);

  [[nodiscard]] const AssembledScript& script() const { return script_; }

  // Adds a call whose script can share this launch. `data` and `values` are its binding. If there is no room,
  // this first launches the calls so far.
  void add(const AssembledScript& call, char* const* data, const uint64_t* values) {
    add(call, call.length_, data, values);
  }
  void add(const AssembledScript& call, int64_t length, char* const* data, const uint64_t* values);

  void launch();

 private:
  const AssembledScript& script_;
  LaunchScript launch_;
  // A single call's script nearly always fits the first, and so needs no allocation.
  ScriptOfSize<kShortScriptBytes> short_;
  std::unique_ptr<ScriptOfSize<kLongScriptBytes>> long_;
  size_t used_bytes_;
  int64_t tiles_ = 0;
  uint16_t item_count_ = 0;
};

}  // namespace dyad::detail::gpu
