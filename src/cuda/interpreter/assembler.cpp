#include "cuda/interpreter/assembler.h"

#include <algorithm>

#include <driver_types.h>

#include <cstring>

#include "engine/errors.h"

namespace dyad::detail::gpu {
namespace {

constexpr int kLog2LeastTiled = 10;
constexpr int kSharedBytesWithoutAsking = 48 << 10;
constexpr int kMostSharedBytes = 100 << 10;  // leaves room for a second block

static_assert(kMaxInstructions * sizeof(Instruction) + kMaxSteps * sizeof(Operation) +
                  (kMaxInputs + 1) * sizeof(ScriptOperand) <=
              sizeof Script::storage);

// None if its offsets could pass 31 bits. A single step only has to reach across a tile.
std::optional<ShortWalk> short_walk(const OperandAxes& axes, const AxisWithDivisor* steps, int64_t length) {
  constexpr int64_t kLongestTile = kThreads * kPacks * kChunkBytes;
  if (axes.rank > ShortWalk::kMaxDivisions + 1 || (axes.rank > 1 && length > INT32_MAX)) return {};
  ShortWalk result{static_cast<int32_t>(steps[0].stride), {}};
  int64_t reach = 0;
  for (int i = 0; i < axes.rank; ++i) {
    reach += absolute(steps[i].stride) *
             ((axes.rank == 1 ? std::min(steps[i].extent, kLongestTile) : steps[i].extent) - 1);
    if (reach > INT32_MAX) return {};
    if (i == 0) continue;
    const AxisWithDivisor& inner = steps[i - 1];
    result.division[i - 1] = {short_divisor(inner),
                              static_cast<uint32_t>(steps[i].stride - inner.extent * inner.stride)};
  }
  return result;
}

AccessMode direct_reach(const OperandAxes& axes, int64_t size, int pack, bool is_z) {
  const Axis first = axes.axis[0];
  if (axes.rank > 1 && first.extent % pack != 0) return AccessMode::Elements;
  if (first.stride == 0 && !is_z) return AccessMode::Repeats;
  const auto is_aligned = [&](const Axis& step) { return step.stride % (pack * size) == 0; };
  return first.stride == size && std::all_of(axes.axis + 1, axes.axis + axes.rank, is_aligned)
             ? AccessMode::Packs
             : AccessMode::Elements;
}

bool moves_in_aligned_packs(const ScriptOperand& terminal) {
  if (terminal.reach == AccessMode::Packs)
    return reinterpret_cast<uintptr_t>(terminal.port.data) % kChunkBytes == 0;
  return terminal.reach == AccessMode::ByValue || terminal.reach == AccessMode::Repeats;
}

}  // namespace

Assembler::Assembler(TaskView task, const PlanView& plan, const uint64_t* values, bool is_batch,
                     cudaStream_t stream)
    : word_size_(std::max(4, task.widest_size())), stream_(stream) {
  InputValues known;
  for (int i = 0; i < task.input_count() && !is_batch; ++i) {
    if (plan.data[i] == nullptr) known[i] = values[i];
  }
  const Bytecode bytecode = write_bytecode(task, known);

  size_t axis_count = 0;
  for (const OperandAxes& axes : plan.axes) axis_count += axes.rank;
  std::vector<AxisWithDivisor> steps(axis_count);
  std::vector<ScriptOperand> terminals(plan.axes.size());
  for (int i = 0, used_steps = 0; i <= task.input_count(); ++i) {
    const bool is_z = i == task.input_count();
    const OperandAxes& axes = plan.axes[i];
    const DType type = is_z ? task.z.type : task.inputs[i].type;
    const OperandLayout port = make_port(axes, plan.data[i], type, plan.tiled, steps.data(), used_steps);
    ScriptOperand& terminal = terminals[i] = {port, {}, AccessMode::Staged, static_cast<uint8_t>(i)};
    if (plan.data[i] == nullptr) {
      terminal.reach = AccessMode::ByValue;
      terminal.port.value = values[i];
    } else if (!is_z && port.layout == LayoutClass::Constant) {
      terminal.reach = AccessMode::Repeats;
      terminal.port.rank = 1;
    } else if (const auto found = short_walk(axes, &steps[port.first_step], plan.length);
               found && port.layout != LayoutClass::Transposed) {
      terminal.reach = direct_reach(axes, size_of(type), static_cast<int>(kChunkBytes) / word_size_, is_z);
      terminal.walk = *found;
    }
  }
  lay_out(plan, terminals, bytecode.slot_count);
  const Tiling& tiling = script_.tiling;
  const bool is_plain = !is_batch && !tiling.tiled &&
                        word_size_ << tiling.log2_cells == kThreads * kPacks * kChunkBytes &&
                        std::ranges::all_of(terminals, moves_in_aligned_packs);
  script_.plain_tiles = is_plain ? static_cast<uint32_t>(tiling.length >> tiling.log2_cells) : 0;

  script_.instructions = append<Instruction>(bytecode.instructions);
  script_.operations = append<Operation>(bytecode.operations);
  script_.terminals = append<ScriptOperand>(terminals);
  const bool steps_fit = used_bytes_ + std::span(steps).size_bytes() <= sizeof script_.storage;
  script_.far_steps = nullptr;
  script_.steps = append<AxisWithDivisor>(std::span(steps).first(steps_fit ? steps.size() : 0));
  script_.items = append<BatchItem>({});
  if (!steps_fit) upload(steps);
  if (is_batch) script_.tiling.tiles = 0;
}

template <class T>
Section<T> Assembler::append(std::span<const T> items) {
  const Section<T> section{static_cast<uint16_t>(used_bytes_), static_cast<uint16_t>(items.size())};
  std::ranges::copy(std::as_bytes(items), reinterpret_cast<std::byte*>(script_.storage + used_bytes_));
  used_bytes_ += (items.size_bytes() + 7) / 8 * 8;
  return section;
}

// Shares out shared memory, and cuts the plan into tiles. A task that needs much of it gets smaller ones.
void Assembler::lay_out(const PlanView& plan, std::span<ScriptOperand> terminals, int slot_count) {
  const auto place = [&](int log2_cells) {
    const bool tiled = plan.tiled && log2_cells >= kLog2LeastTiled;
    uint32_t used = 0;
    for (auto& [port, walk, reach, given_as] : terminals) {
      if (reach != AccessMode::Staged) continue;
      port.shared_offset = used;
      used += (size_of(port.type) << log2_cells) +
              (tiled && port.layout == LayoutClass::Transposed ? kMaxPaddingBytes : 0);
    }
    script_.slots_offset = used;
    return static_cast<int>(shared_bytes_ = used + (slot_count * word_size_ << log2_cells));
  };
  int log2_cells = ceil_log2(kThreads * kPacks * kChunkBytes / word_size_);
  if (place(log2_cells) > kSharedBytesWithoutAsking) {
    most_shared_bytes_ =
        std::min(kMostSharedBytes, device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    while (place(log2_cells) > most_shared_bytes_) --log2_cells;
  }

  TransposedSizes sizes;
  for (const ScriptOperand& terminal : terminals) sizes.add(terminal.port);
  const OperandAxes& z = plan.axes.back();
  cut_into_tiles(z, plan.length, plan.tiled && log2_cells >= kLog2LeastTiled, log2_cells, sizes,
                 script_.tiling);
  if (script_.tiling.tiles > INT32_MAX) refuse(describe(fault(Cause::TooManyElements, kZ), "z"));
  script_.columns = script_.tiling.tiled ? z.axis[0].extent : 0;
  script_.rows = script_.tiling.tiled ? z.axis[1].extent : 0;
  for (ScriptOperand& terminal : terminals) {
    if (terminal.port.layout == LayoutClass::Transposed && !script_.tiling.tiled)
      terminal.port.layout = LayoutClass::Straight;
  }
  script_.stages_inputs = std::ranges::count(terminals.first(terminals.size() - 1), AccessMode::Staged,
                                             &ScriptOperand::reach) > 0;
}

void Assembler::upload(std::span<const AxisWithDivisor> steps) {
  auto* const far = static_cast<AxisWithDivisor*>(far_steps_.emplace(steps.size_bytes(), stream_).get());
  script_.far_steps = far;
  Script carrier{};
  for (size_t done = 0; done < steps.size(); done += carrier.steps.count) {
    carrier.steps.count = static_cast<uint16_t>(
        std::min(steps.size() - done, sizeof carrier.storage / sizeof(AxisWithDivisor)));
    std::memcpy(carrier.storage, &steps[done], carrier.steps.count * sizeof(AxisWithDivisor));
    require_success(launch_step_upload(carrier, far + done, stream_), "launch a kernel");
  }
}

void Assembler::launch() {
  if (script_.tiling.tiles == 0) return;
  const Launch launch{static_cast<unsigned>(script_.tiling.tiles), shared_bytes_, stream_};
  const auto launch_words = word_size_ == 4 ? launch_script<uint32_t> : launch_script<uint64_t>;
  require_success(launch_words(script_, launch, most_shared_bytes_), "launch a kernel");
  script_.tiling.tiles = script_.items.count = 0;
}

void Assembler::add_item(BatchItem item) {
  if (used_bytes_ + (script_.items.count + 1) * sizeof item > sizeof script_.storage) launch();
  item.first_tile = static_cast<uint32_t>(script_.tiling.tiles);
  script_.tiling.tiles += ((item.length - 1) >> script_.tiling.log2_cells) + 1;
  std::memcpy(script_.storage + used_bytes_ + script_.items.count++ * sizeof item, &item, sizeof item);
}

}  // namespace dyad::detail::gpu
