// How a generated kernel's threads cover a plan. The kinds of layout go into the kernel's code, and extents,
// strides and addresses into its parameters.
#pragma once

#include <vector>

#include "cuda/generated/tuning.h"
#include "cuda/planning.h"
#include "engine/fused_task.h"

namespace dyad::detail::gpu {

// Its offsets are as in loops/cuda/direct/plan.h, but with any number of periods.
struct OperandForm {
  Access access;
  bool is_dense;  // The stride is the element's size. Otherwise it follows the address among the words.
  int word;       // This has the address, or the value.
  std::vector<int> periods;  // Each has a weight, in the words that follow.
};

// A kernel's parameter is a count of items, and then these words for each.
enum ItemWord : uint8_t { kFirstBlock, kLength, kColumns, kRows, kTilesAcross, kTilesDown };
// A pass with reductions has these instead. Its blocks form a rectangle, of which the last gives the side
// that runs with the memory.
enum TeamWord : uint8_t { kGroupSize = kLength, kGroupCount, kBlocksInLine };

// A block of a tiled plan takes this many packs of this many rows, so that a warp uses whole sectors in both
// directions.
inline constexpr int kTilePacks = 8;
inline constexpr int kTileRows = 32;

// In a pass with reductions, a team of threads takes a group, or else a segment of one. Each of its threads
// takes a pack in each of some rounds. A pack lies along one group, or else has an element of each of
// several.
struct TeamForm {
  int threads, rounds;
  bool is_along;
  bool has_whole_packs;
  // The operands end in an array of partial results for each reduction, if the kernel reads those in place of
  // the elements. Then come the arrays that it writes, if its teams take segments.
  bool reads_partials, writes_partials;
};

// All that a kernel's code knows of the layouts.
struct KernelForm {
  int pack, threads;  // A thread computes a pack of neighbouring elements.
  bool is_far;        // Positions or offsets need 64 bits.
  bool is_tiled;
  int first_period, period_count, item_words;
  std::vector<OperandForm> operands;
  std::optional<TeamForm> team;
  // With a team, `operands` has the side of the domain that the packs lie along, and this has the other.
  std::vector<OperandForm> other_side;
  int batch_bytes = 0;        // A kernel that takes many items has a parameter of this size.
  bool starts_early = false;  // It uses dependent launch; see loops/cuda/start.cuh.

  [[nodiscard]] int parameter_bytes() const { return batch_bytes > 0 ? batch_bytes : 8 * (1 + item_words); }
  void append_to(std::string& key) const;
};

struct Geometry {
  KernelForm form{};            // It takes every input to be in memory, and every address to be aligned.
  std::vector<uint64_t> words;  // An operand has its first position's offset in place of its address.
  int64_t blocks = 0;

  Geometry() = default;
  // The task is not empty, and has no reduction.
  Geometry(const Prepared<FusedTask>& prepared, bool is_in_batch);

  // The rest builds one. It needs the form's pack, and whether that is far or tiled.
  // The operand's axes are walked from several offsets, and `start_bits` has every bit of those.
  OperandForm add_operand(const OperandAxes& axes, DType type, bool is_input, uint64_t start_bits);
  void add_periods();

 private:
  std::vector<int64_t> periods_;
};

}  // namespace dyad::detail::gpu
