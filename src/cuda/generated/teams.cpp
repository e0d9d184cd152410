#include "cuda/generated/teams.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "fusion/phases.h"

namespace dyad::detail::gpu {
namespace {

int64_t power_of_two_over(int64_t count) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(count)));
}

int64_t rounds_for(int64_t packs, int64_t most) {
  return std::clamp<int64_t>(power_of_two_over(packs / kEnoughThreads + 1) / 2, 1, most);
}

// The sizes of one launch, each a power of two.
struct TeamSizes {
  int64_t pack, rounds, team, block;
};

TeamSizes sizes_along(int64_t group_count, int64_t group_size, int64_t largest_pack, bool may_cut) {
  const int64_t pack = std::min(largest_pack, power_of_two_over(group_size));
  const int64_t packs = power_of_two_over(divide_up(group_size, pack));
  const int64_t rounds = rounds_for(group_count * divide_up(group_size, pack), kUsualRounds);
  if (may_cut && packs * pack > int64_t{kLargestTeam} * kMostElementsInThread)
    return {pack, rounds, kThreads, kThreads};
  int64_t team = std::max(packs / rounds, std::min(packs, kSectorBytes / int64_t{kChunkBytes}));
  if (team > kUsualTeam) team = std::clamp<int64_t>(packs / kUsualRounds, kUsualTeam, kLargestTeam);
  const int64_t block = group_count * team >= kManyThreads ? 2 * kThreads : kThreads;
  return {pack, packs / team, team, std::max(team, block)};
}

// A block has several teams side by side. It takes whole groups if it can do so with a sector's width at
// least, and still leaves enough blocks. Gives nothing if the groups are too long for that, and may not be
// cut.
std::optional<TeamSizes> sizes_across(int64_t group_count, int64_t group_size, int64_t largest_pack,
                                      bool may_cut) {
  const int64_t elements = group_count * group_size;
  const int64_t pack =
      group_count % largest_pack == 0 && elements >= kShortestPackedFormula ? largest_pack : 1;
  const int64_t columns = group_count / pack;
  const int64_t size = power_of_two_over(group_size);
  const int64_t most_rounds = std::min<int64_t>(kMostElementsInThread / pack, kMostRoundsAcross);
  const int64_t rounds = std::min(size, rounds_for(columns * group_size, most_rounds));

  const int64_t team = std::max(std::min<int64_t>(size / rounds, kWarp), size / most_rounds);
  const int64_t sector = kSectorBytes / kChunkBytes * largest_pack / pack;
  int64_t width =
      std::max({kThreads / team, std::min<int64_t>(kLargestTeam / team, kUsualWidthAcross), sector});
  width = std::max(std::min(width, power_of_two_over(columns)), kWarp / team);
  const bool leaves_gpu_idle =
      divide_up(columns, width) < kEnoughBlocks && elements >= kFewestElementsToCut && size > kWarp;
  if (team * width <= kLargestTeam && !(may_cut && leaves_gpu_idle))
    return TeamSizes{pack, size / team, team, team * width};
  if (!may_cut) return std::nullopt;
  return TeamSizes{pack, std::max<int64_t>(rounds, kUsualRounds),
                   kThreads / std::min<int64_t>(power_of_two_over(columns), kWarp), kThreads};
}

OperandAxes one_axis(int64_t extent, int64_t stride, int64_t offset = 0) {
  OperandAxes axes;
  axes.start(offset);
  axes.append(extent, stride);
  axes.finish();
  return axes;
}

class TeamPlanner {
 public:
  explicit TeamPlanner(const FusedTask& task) : task_(task), plan_(*task.domain, task.operands()) {
    const Bytecode bytecode = write_bytecode(task);
    const std::vector<Phase> phases = split_into_phases(bytecode);
    may_cut_ = phases.size() == 2;
    for (const int value : phases.front().reductions) partial_types_.push_back(bytecode.types[value]);
    for (const ShapeRef& operand : task.operands()) types_.push_back(operand.type);
    for (int value = 0; value < bytecode.value_count(); ++value) {
      const bool is_array = value < task.count() && (value >= task.z() || task.operand[value].length > 1);
      const int size =
          is_array || bytecode.is_made_by(value, Action::Reduce) ? size_of(bytecode.types[value]) : 0;
      widest_across_ = std::max(widest_across_, size);
      if (!bytecode.is_per_group[value]) widest_along_ = std::max(widest_along_, size);
    }
  }

  Launches plan() && {
    for (bool is_first = true;; is_first = false) {
      std::optional<TeamSizes> sizes;
      if (!plan_.is_along)
        sizes = sizes_across(plan_.group_count, plan_.group_size, kChunkBytes / widest_across_, may_cut_);
      plan_.is_along = !sizes;  // Any group that a pass may hold fits a team that runs along it.
      if (!sizes)
        sizes = sizes_along(plan_.group_count, plan_.group_size, kChunkBytes / widest_along_, may_cut_);
      const int64_t segments =
          divide_up(plan_.group_size, sizes->team * sizes->rounds * (plan_.is_along ? sizes->pack : 1));
      if (segments > 1) add_partials(segments);
      launches_.geometries.push_back(geometry_for(*sizes, segments, !is_first));
      if (segments == 1) return std::move(launches_);
      go_on_with_partials(segments);
    }
  }

 private:
  void add_partials(int64_t segments) {
    constexpr int64_t kAlignment = 256;
    for (const DType type : partial_types_) {
      const int64_t size = size_of(type);
      const auto offset = static_cast<int64_t>(launches_.partial_bytes);
      types_.push_back(type);
      plan_.of_group.push_back(one_axis(plan_.group_count, plan_.is_along ? segments * size : size, offset));
      plan_.in_group.push_back(one_axis(segments, plan_.is_along ? size : plan_.group_count * size));
      launches_.partial_bytes += divide_up(plan_.group_count * segments * size, kAlignment) * kAlignment;
    }
  }

  // The next launch reads no element of the task's operands, and no earlier partial result.
  void go_on_with_partials(int64_t segments) {
    const auto drop_earlier = [&](auto& list) {
      list.erase(list.begin() + task_.count(), list.end() - std::ssize(partial_types_));
    };
    drop_earlier(types_);
    drop_earlier(plan_.of_group);
    drop_earlier(plan_.in_group);
    std::fill_n(plan_.in_group.begin(), task_.count(), one_axis(1, 0));
    plan_.group_size = segments;
    for (const DType type : partial_types_) widest_along_ = std::max(widest_along_, size_of(type));
  }

  [[nodiscard]] Geometry geometry_for(const TeamSizes& sizes, int64_t segments, bool reads_partials) const {
    const bool is_along = plan_.is_along;
    Geometry geometry;
    KernelForm& form = geometry.form;
    form.pack = static_cast<int>(sizes.pack);
    form.threads = static_cast<int>(sizes.block);
    form.is_far = std::max(plan_.group_count, plan_.group_size) > kMaxDirectLength ||
                  std::ranges::any_of(plan_.of_group, is_far) || std::ranges::any_of(plan_.in_group, is_far);
    form.team = {static_cast<int>(sizes.team),
                 static_cast<int>(sizes.rounds),
                 is_along,
                 (is_along ? plan_.group_size : plan_.group_count) % sizes.pack == 0,
                 reads_partials,
                 segments > 1};
    const int64_t bands =
        divide_up(plan_.group_count, sizes.block / sizes.team * (is_along ? 1 : sizes.pack));
    geometry.blocks = bands * segments;
    if (geometry.blocks > INT32_MAX) {
      refuse(fmt::format(
          "a reduction over the shape {} needs more blocks than a GPU can launch; reduce it in parts",
          shape_text(task_.domain->extents)));
    }
    for (const int64_t word : {int64_t{0}, plan_.group_size, plan_.group_count, is_along ? segments : bands})
      geometry.words.push_back(word);

    for (size_t i = 0; i < types_.size(); ++i) {
      OperandAxes packed = is_along ? plan_.in_group[i] : plan_.of_group[i];
      const OperandAxes& other = is_along ? plan_.of_group[i] : plan_.in_group[i];
      packed.offset = plan_.of_group[i].offset;
      uint64_t start_bits = 0;
      for (const Axis& axis : std::span(other.axis, other.rank)) start_bits |= axis.stride;
      form.operands.push_back(
          geometry.add_operand(packed, types_[i], std::cmp_less(i, task_.inputs), start_bits));
      form.other_side.push_back(geometry.add_operand(other, types_[i], true, 0));
    }
    geometry.add_periods();
    return geometry;
  }

  const FusedTask& task_;
  DomainPlan plan_;  // Its operands are those of the current launch.
  std::vector<DType> types_, partial_types_;
  bool may_cut_ = false;
  // These element sizes decide the packs.
  int widest_along_ = kChunkBytes / kLargestFormulaPack, widest_across_ = widest_along_;
  Launches launches_;
};

}  // namespace

Launches plan_teams(const FusedTask& task) { return TeamPlanner(task).plan(); }

}  // namespace dyad::detail::gpu
