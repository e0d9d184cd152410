#include "cuda/interpreter/assembler.h"

#include <driver_types.h>

#include <cstring>

#include "core/errors.h"

namespace dyad::detail::gpu {
namespace {

constexpr int kLog2LeastTiled = 10;
constexpr int kSharedBytesWithoutAsking = 48 << 10;
constexpr int kMostSharedBytes = 100 << 10;  // leaves room for a second block

static_assert(kMaxInstructions * sizeof(Instruction) + kMaxSteps * sizeof(Operation) +
                  (kMaxInputs + 1) * sizeof(Terminal) <=
              sizeof Script::storage);

// None if its offsets could pass 31 bits. A single step only has to reach across a tile.
std::optional<ShortWalk> short_walk(const Walk& walk, const FastStep* steps, int64_t length) {
  constexpr int64_t kLongestTile = kThreads * kPacks * kChunkBytes;
  if (walk.rank > ShortWalk::kMaxDivisions + 1 || (walk.rank > 1 && length > INT32_MAX)) return {};
  ShortWalk result{static_cast<int32_t>(steps[0].stride), {}};
  int64_t reach = 0;
  for (int i = 0; i < walk.rank; ++i) {
    reach += absolute(steps[i].stride) *
             ((walk.rank == 1 ? std::min(steps[i].extent, kLongestTile) : steps[i].extent) - 1);
    if (reach > INT32_MAX) return {};
    if (i == 0) continue;
    const FastStep& inner = steps[i - 1];
    result.division[i - 1] = {short_divisor(inner),
                              static_cast<uint32_t>(steps[i].stride - inner.extent * inner.stride)};
  }
  return result;
}

Reach direct_reach(const Walk& walk, int64_t size, int pack, bool is_z) {
  const Step first = walk.step[0];
  if (walk.rank > 1 && first.extent % pack != 0) return Reach::Elements;
  if (first.stride == 0 && !is_z) return Reach::Repeats;
  const auto is_aligned = [&](const Step& step) { return step.stride % (pack * size) == 0; };
  return first.stride == size && std::all_of(walk.step + 1, walk.step + walk.rank, is_aligned)
             ? Reach::Packs
             : Reach::Elements;
}

bool moves_in_aligned_packs(const Terminal& terminal) {
  if (terminal.reach == Reach::Packs)
    return reinterpret_cast<uintptr_t>(terminal.port.data) % kChunkBytes == 0;
  return terminal.reach == Reach::ByValue || terminal.reach == Reach::Repeats;
}

}  // namespace

Assembler::Assembler(const Program& program, const FusedPlan& plan, const InputValues& values, bool is_batch,
                     cudaStream_t stream)
    : word_size_(std::max(4, program.widest_size())), stream_(stream) {
  const Listing listing = write_instructions(program, is_batch ? InputValues() : values);

  std::vector<FastStep> steps(step_count(plan));
  std::vector<Terminal> terminals(plan.count());
  for (int i = 0, used_steps = 0; i < plan.count(); ++i) {
    const bool is_z = i == plan.z();
    const Walk& walk = plan.walk[i];
    const DType type = is_z ? program.z.type : program.inputs[i].array.type;
    const Port port = make_port(walk, type, plan.tiled, steps.data(), used_steps);
    Terminal& terminal = terminals[i] = {
        port, {}, Reach::Staged, static_cast<uint8_t>(is_z ? kZ : program.inputs[i].given_as)};
    if (!is_z && values[i]) {
      terminal.reach = Reach::ByValue;
      terminal.port.value = *values[i];
    } else if (!is_z && port.layout == Layout::Constant) {
      terminal.reach = Reach::Repeats;
      terminal.port.rank = 1;
    } else if (const auto found = short_walk(walk, &steps[port.first_step], plan.length);
               found && port.layout != Layout::Crossed) {
      terminal.reach = direct_reach(walk, size_of(type), static_cast<int>(kChunkBytes) / word_size_, is_z);
      terminal.walk = *found;
    }
  }
  lay_out(plan, terminals, listing.slot_count);
  const Tiling& tiling = script_.tiling;
  const bool is_plain = !is_batch && !tiling.tiled &&
                        word_size_ << tiling.log2_cells == kThreads * kPacks * kChunkBytes &&
                        std::ranges::all_of(terminals, moves_in_aligned_packs);
  script_.plain_tiles = is_plain ? static_cast<uint32_t>(tiling.length >> tiling.log2_cells) : 0;

  script_.instructions = append<Instruction>(listing.instructions);
  script_.operations = append<Operation>(listing.operations);
  script_.terminals = append<Terminal>(terminals);
  const bool steps_fit = used_bytes_ + std::span(steps).size_bytes() <= sizeof script_.storage;
  script_.far_steps = nullptr;
  script_.steps = append<FastStep>(std::span(steps).first(steps_fit ? steps.size() : 0));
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

// Shares out shared memory, and cuts the plan into tiles. A program that needs much of it gets smaller ones.
void Assembler::lay_out(const FusedPlan& plan, std::span<Terminal> terminals, int slot_count) {
  const auto place = [&](int log2_cells) {
    const bool tiled = plan.tiled && log2_cells >= kLog2LeastTiled;
    uint32_t used = 0;
    for (auto& [port, walk, reach, given_as] : terminals) {
      if (reach != Reach::Staged) continue;
      port.shared_offset = used;
      used += (size_of(port.type) << log2_cells) +
              (tiled && port.layout == Layout::Crossed ? kMaxPaddingBytes : 0);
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

  CrossedSizes sizes;
  for (const Terminal& terminal : terminals) sizes.add(terminal.port);
  const Walk& z = plan.walk[plan.z()];
  cut_into_tiles(z, plan.length, plan.tiled && log2_cells >= kLog2LeastTiled, log2_cells, sizes,
                 script_.tiling);
  if (script_.tiling.tiles > INT32_MAX) refuse(describe(fault(Cause::TooManyElements, kZ), "z"));
  script_.columns = script_.tiling.tiled ? z.step[0].extent : 0;
  script_.rows = script_.tiling.tiled ? z.step[1].extent : 0;
  for (Terminal& terminal : terminals) {
    if (terminal.port.layout == Layout::Crossed && !script_.tiling.tiled)
      terminal.port.layout = Layout::Straight;
  }
  script_.stages_inputs = std::ranges::count(terminals.first(plan.z()), Reach::Staged, &Terminal::reach) > 0;
}

void Assembler::upload(std::span<const FastStep> steps) {
  auto* const far = static_cast<FastStep*>(far_steps_.emplace(steps.size_bytes(), stream_).get());
  script_.far_steps = far;
  Script carrier{};
  for (size_t done = 0; done < steps.size(); done += carrier.steps.count) {
    carrier.steps.count =
        static_cast<uint16_t>(std::min(steps.size() - done, sizeof carrier.storage / sizeof(FastStep)));
    std::memcpy(carrier.storage, &steps[done], carrier.steps.count * sizeof(FastStep));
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
