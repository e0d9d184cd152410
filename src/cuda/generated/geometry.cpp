#include "cuda/generated/geometry.h"

#include <algorithm>

#include "fusion/bytecode.h"

namespace dyad::detail::gpu {
namespace {

int pack_for(const FusedTask& task, bool is_in_batch) {
  if (!is_in_batch && task.length() < kShortestPackedFormula) return 1;
  int widest = kChunkBytes / kLargestFormulaPack;
  for (int i = 0; i < task.count(); ++i) {
    if (i >= task.z() || task.operand[i].length > 1) widest = std::max(widest, size_of(task.operand[i].type));
  }
  return static_cast<int>(kChunkBytes) / widest;
}

}  // namespace

void KernelForm::append_to(std::string& key) const {
  append_bytes(key,
               std::array<int, 7>{pack, threads, is_far, is_tiled, period_count, batch_bytes, starts_early});
  if (team)
    append_bytes(key, std::array<int, 6>{team->threads, team->rounds, team->is_along, team->has_whole_packs,
                                         team->reads_partials, team->writes_partials});
  for (const auto* side : {&operands, &other_side}) {
    for (const OperandForm& operand : *side) {
      append_bytes(key, std::array<int, 4>{static_cast<int>(operand.access), operand.is_dense, operand.word,
                                           static_cast<int>(operand.periods.size())});
      for (const int period : operand.periods) append_bytes(key, period);
    }
  }
}

Geometry::Geometry(const Prepared<FusedTask>& prepared, bool is_in_batch) {
  const auto& [task, plan] = prepared;
  const std::span all_axes(plan.axes, task.count());
  form.pack = pack_for(task, is_in_batch);
  form.is_far = plan.length > kMaxDirectLength || std::ranges::any_of(all_axes, is_far);
  form.is_tiled = plan.tiled && !form.is_far;
  form.threads = form.is_tiled ? kTilePacks * kTileRows : int{kThreads};
  words = {0, static_cast<uint64_t>(plan.length)};
  blocks = divide_up(plan.length, int64_t{form.threads} * form.pack);
  if (form.is_tiled) {
    const int64_t columns = all_axes.back().axis[0].extent;
    const int64_t rows = all_axes.back().axis[1].extent;
    const int64_t across = divide_up(columns, int64_t{kTilePacks} * form.pack);
    const int64_t down = divide_up(rows, kTileRows);
    for (const int64_t word : {columns, rows, across, down}) words.push_back(word);
    blocks = across * down * (plan.length / (columns * rows));
  }

  for (int i = 0; i < task.count(); ++i) {
    const DType type = task.operand[i].type;
    const int64_t row_bytes = form.is_tiled ? all_axes[i].axis[0].extent * size_of(type) : 0;
    form.operands.push_back(add_operand(all_axes[i], type, i < task.z(), row_bytes));
  }
  add_periods();
}

OperandForm Geometry::add_operand(const OperandAxes& axes, DType type, bool is_input, uint64_t start_bits) {
  const auto log2_size = static_cast<uint8_t>(log2_size_of(type));
  const KernelOperand given{start_bits, Access::Packed, log2_size,
                            log2_size,  DType::None,    is_input ? kX : kZ};
  const Access access = access_along(axes, given, form.pack, form.is_tiled);
  OperandForm operand{access, axes.axis[0].stride == size_of(type), static_cast<int>(words.size()), {}};
  words.push_back(axes.offset);
  if (!operand.is_dense && access != Access::Repeated) words.push_back(axes.axis[0].stride);
  for_each_jump(axes, [&](int64_t period, int64_t weight) {
    if (std::ranges::count(periods_, period) == 0) periods_.push_back(period);
    operand.periods.push_back(static_cast<int>(std::ranges::find(periods_, period) - periods_.begin()));
    words.push_back(weight);
  });
  return operand;
}

void Geometry::add_periods() {
  form.first_period = static_cast<int>(words.size());
  form.period_count = static_cast<int>(periods_.size());
  for (const int64_t period : periods_)
    words.push_back(form.is_far ? period
                                : ieee::bit_cast<uint64_t>(Period::of(static_cast<uint32_t>(period))));
  form.item_words = static_cast<int>(words.size());
}

}  // namespace dyad::detail::gpu
