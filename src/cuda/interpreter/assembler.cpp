#include "cuda/interpreter/assembler.h"

#include <loops/cuda/tuning.h>

#include <algorithm>
#include <cstring>

#include "cuda/interpreter/commands.h"

namespace dyad::detail::gpu {
namespace {

// Every GPU gives a block this much without being asked.
constexpr unsigned kMostSharedBytes = 48 << 10;
constexpr int kSpareSlots = 3;
static_assert((kMaxSlots + kSpareSlots) * kWarpChunkBytes <= kMostSharedBytes);

int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

bool is_near(const OperandAxes& axes, int64_t length) {
  int64_t reach = 0;
  for (const Axis& axis : std::span(axes.axis, axes.rank)) reach += (axis.extent - 1) * absolute(axis.stride);
  return length <= kMaxDirectLength && reach <= kMaxDirectReach;
}

Reach reach_for(const OperandAxes& axes, int64_t length, int64_t size, int64_t pack, bool is_output) {
  const Axis row = axes.axis[0];
  if (axes.rank == 1 && (row.stride == size || length == 1) && (is_output || length > 1)) return Reach::Dense;
  if (axes.rank == 1 && row.stride == 0) return Reach::Repeats;
  if (!is_near(axes, length)) return Reach::Far;
  if (row.extent % pack != 0) return Reach::Elements;
  if (row.stride == 0 && !is_output) return Reach::Repeats;
  const auto is_aligned = [&](const Axis& axis) { return axis.stride % (pack * size) == 0; };
  return row.stride == size && std::all_of(axes.axis + 1, axes.axis + axes.rank, is_aligned)
             ? Reach::Packs
             : Reach::Elements;
}

}  // namespace

AssembledScript::AssembledScript(TaskView task, std::span<const OperandAxes> axes, int64_t length,
                                 bool is_tiled)
    : length_(length), input_count_(static_cast<size_t>(task.input_count)) {
  DYAD_ASSERT(length > 0);
  const Bytecode bytecode = write_bytecode(task);
  Commands commands = write_commands(task, bytecode);
  word_size_ = static_cast<unsigned>(std::max(4, bytecode.widest_size));
  bytes_.reserve(kShortScriptBytes);
  bytes_.resize(sizeof(Script));
  head_.commands = append<Command>(commands.list);
  head_.params = append<Params>(commands.params);
  for (size_t i = 0; i < axes.size(); ++i) {
    // An input that no step reads may be wider than a word, but no command fetches it.
    operands_.push_back(describe(axes[i], task.operands[i].type, i >= static_cast<size_t>(task.input_count)));
    if (operands_.back().reach == Reach::Dense && 1U << operands_.back().log2_size == word_size_)
      head_.dense_words |= uint64_t{1} << i;
    offsets_.push_back(axes[i].offset);
  }
  head_.operands = append<ScriptOperand>(operands_);
  head_.operand_count = static_cast<uint8_t>(axes.size());
  head_.items = static_cast<uint16_t>(bytes_.size());
  head_.item_bytes = static_cast<uint16_t>(sizeof(Item) + axes.size() * sizeof(uint64_t));

  const Reach hardest = std::ranges::max(operands_, {}, &ScriptOperand::reach).reach;
  if (hardest == Reach::Far) head_.far_slot = static_cast<uint8_t>(commands.slot_count++);
  head_.slot_count = static_cast<uint8_t>(commands.slot_count);
  // A script with many slots gets fewer warps in a block, and then fewer elements in a thread.
  const unsigned bytes_per_chunk = std::max(1U, unsigned{head_.slot_count}) * kWarpChunkBytes;
  head_.chunks = bytes_per_chunk * kChunksPerThread <= kMostSharedBytes ? kChunksPerThread : 1;
  warps_ = std::min(kScriptWarps, std::bit_floor(kMostSharedBytes / (bytes_per_chunk * head_.chunks)));
  if (is_tiled && length <= kMaxDirectLength) {
    const OperandAxes& z = axes[task.input_count];
    head_.columns = static_cast<uint32_t>(z.axis[0].extent);
    head_.rows = static_cast<uint32_t>(z.axis[1].extent);
    head_.tiles_across = static_cast<uint32_t>(divide_up(head_.columns, kWarpColumns * warps_));
    head_.tiles_down = static_cast<uint32_t>(divide_up(head_.rows, tile_length() / (kWarpColumns * warps_)));
  }
  can_be_plain_ = hardest < Reach::Elements && head_.chunks == kChunksPerThread && head_.columns == 0;
  // Only dozens of operands with some thirty axes each, and so with billions of elements, could need more.
  if (bytes_.size() + head_.item_bytes > kLongScriptBytes)
    refuse("the operands have too many axes between them for a fused call on a GPU");
  if (tiles_for(length) > INT32_MAX) refuse(detail::describe(fault(Cause::TooManyElements, kZ), "z"));
  std::memcpy(bytes_.data(), &head_, sizeof head_);
}

template <class T>
uint16_t AssembledScript::append(std::span<const T> records) {
  const size_t start = bytes_.size();
  bytes_.resize(start + (records.size_bytes() + 7) / 8 * 8);
  std::ranges::copy(std::as_bytes(records), bytes_.begin() + static_cast<ptrdiff_t>(start));
  return static_cast<uint16_t>(start);
}

ScriptOperand AssembledScript::describe(const OperandAxes& axes, DType type, bool is_output) {
  const Reach reach = reach_for(axes, length_, size_of(type), kChunkBytes / word_size_, is_output);
  ScriptOperand operand{static_cast<uint32_t>(reach == Reach::Dense ? size_of(type) : axes.axis[0].stride),
                        reach, static_cast<uint8_t>(log2_size_of(type)), 0, 0};
  if (reach == Reach::Far) {
    operand.axis_count = static_cast<uint32_t>(axes.rank);
    operand.axes = append(std::span(axes.axis, axes.rank));
    return operand;
  }
  NearAxis slower[kMaxRank];
  int64_t period = 1;
  for (int i = 1; i < axes.rank; ++i) {
    const Axis& faster = axes.axis[i - 1];
    period *= faster.extent;
    const auto weight = static_cast<uint32_t>(axes.axis[i].stride - faster.extent * faster.stride);
    if (weight != 0) slower[operand.axis_count++] = {Period::of(static_cast<uint32_t>(period)), weight};
  }
  operand.axes = append(std::span<const NearAxis>(slower, operand.axis_count));
  return operand;
}

int64_t AssembledScript::tile_length() const { return warps_ * head_.chunks * kWarpChunkBytes / word_size_; }

int64_t AssembledScript::tiles_for(int64_t length) const {
  if (head_.columns == 0) return divide_up(length, tile_length());
  return length / head_.columns / head_.rows * head_.tiles_across * head_.tiles_down;
}

ScriptLaunch::ScriptLaunch(const AssembledScript& script, LaunchScript launch)
    : script_(script), launch_(std::move(launch)), used_bytes_(script.bytes_.size()) {
  if (used_bytes_ > kShortScriptBytes)
    long_ = std::make_unique_for_overwrite<ScriptOfSize<kLongScriptBytes>>();
  std::memcpy(long_ ? static_cast<void*>(long_.get()) : &short_, script.bytes_.data(), used_bytes_);
}

void ScriptLaunch::add(const AssembledScript& call, int64_t length, char* const* data,
                       const uint64_t* values) {
  const size_t item_bytes = call.head_.item_bytes;
  const int64_t tiles = call.tiles_for(length);
  if (used_bytes_ + item_bytes > kLongScriptBytes || tiles_ + tiles > INT32_MAX) launch();
  if (used_bytes_ + item_bytes > kShortScriptBytes && !long_) {
    long_ = std::make_unique_for_overwrite<ScriptOfSize<kLongScriptBytes>>();
    std::memcpy(long_.get(), &short_, used_bytes_);
  }
  char* const record =
      (long_ ? reinterpret_cast<char*>(long_.get()) : reinterpret_cast<char*>(&short_)) + used_bytes_;

  Item item{length, static_cast<uint32_t>(tiles_), 0, 0, 0};
  bool is_plain = call.can_be_plain_;
  for (size_t i = 0; i < call.operands_.size(); ++i) {
    const ScriptOperand& operand = call.operands_[i];
    const uint64_t word =
        data[i] == nullptr ? values[i] : reinterpret_cast<uintptr_t>(data[i] + call.offsets_[i]);
    std::memcpy(record + sizeof item + i * sizeof word, &word, sizeof word);
    if (data[i] == nullptr) {
      item.by_value |= 1U << i;
    } else if (operand.reach != Reach::Repeats) {
      if (operand.reach == Reach::Dense && i < call.input_count_) item.prefetched |= 1U << i;
      is_plain = is_plain && word % (kChunkBytes / call.word_size_ << operand.log2_size) == 0;
    }
  }
  item.plain_tiles = is_plain ? static_cast<uint32_t>(length / call.tile_length()) : 0;
  std::memcpy(record, &item, sizeof item);
  used_bytes_ += item_bytes;
  tiles_ += tiles;
  ++item_count_;
}

void ScriptLaunch::launch() {
  if (item_count_ == 0) return;
  Script& script = long_ ? long_->head : short_.head;
  script.item_count = item_count_;
  const unsigned shared_bytes = script_.warps_ * script.slot_count * script.chunks * kWarpChunkBytes;
  launch_(script, {static_cast<unsigned>(tiles_), script_.warps_ * 32, shared_bytes, script_.word_size_,
                   used_bytes_});
  used_bytes_ = script.items;
  tiles_ = item_count_ = 0;
}

}  // namespace dyad::detail::gpu
