#include "cuda/planning.h"

#include <loops/plan/check.h>
#include <ops/traits.h>

#include <algorithm>
#include <array>
#include <span>

#include "cuda/tuning.h"
#include "engine/float_environment.h"

namespace dyad::detail::gpu {
namespace {

// A call on one short float converts as it computes. Any other converts its operands to the compute type.
DType type_in_op(const PairwiseTask& task) {
  const Step& step = task.step[0];
  const auto [x, y, z] = step.types;
  const bool is_uniform = x == y && z == uniform_types(task.op.family, x).z;
  return is_uniform && is_short_float(x) ? x : step.compute;
}

// The host converts a value once, where each thread would have to.
uint64_t converted_value(uint64_t bits, DType from, DType to) {
  if (share_bits(from, to)) return bits;
  const DefaultFloatEnvironment environment;
  const uint64_t value = settled(bits);
  return settled(read_extra({&value, 1, from}, 0, is_float(to) ? to : DType::Int64));
}

uint64_t repeated_in_word(uint64_t bits, DType type) {
  const uint64_t mask = ~uint64_t{0} >> (64 - 8 * size_of(type));
  constexpr uint64_t kOnes[] = {0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1};
  return (bits & mask) * kOnes[log2_size_of(type)];
}

}  // namespace

KernelCall make_kernel_call(const PairwiseTask& task, const Binding& binding) {
  const Step& step = task.step[0];
  const bool is_custom = task.op.rule == Rule::Custom;
  const DType in_op = is_custom ? DType::None : type_in_op(task);
  KernelCall call{};
  for (int position = 0; position < kOperandCount; ++position) {
    const int i = task.operand_at(position);
    const DType stored = std::array{step.types.x, step.types.y, step.types.z}[position];
    const DType wanted = is_custom || (i == kZ && task.op.family == Family::Bool) ? stored : in_op;
    const bool is_by_value = i != kZ && binding.data[i] == nullptr;
    const bool converts = !is_by_value && !share_bits(stored, wanted);
    const bool is_plain = !converts && (is_custom || size_of(wanted) == size_of(in_op));
    KernelOperand& operand =
        call.operand[position] = {.data = reinterpret_cast<uintptr_t>(binding.data[i]),
                                  .access = is_by_value ? Access::ByValue
                                            : is_plain  ? Access::Packed
                                                        : Access::Retyped,
                                  .log2_size = static_cast<uint8_t>(log2_size_of(converts ? stored : wanted)),
                                  .log2_size_in_op = static_cast<uint8_t>(log2_size_of(wanted)),
                                  .converted = converts ? stored : DType::None,
                                  .given_as = static_cast<uint8_t>(i)};
    if (is_by_value && task.reads(i))
      operand.data = repeated_in_word(converted_value(binding.value[i], stored, wanted), wanted);
  }
  call.op.choice = {.id = static_cast<uint32_t>(step.kernel),
                    .type = in_op,
                    .is_coarse = wants_coarse(step.compute, step.types.z),
                    .is_constant = {task.operand[task.operand_at(kX)].length == 1,
                                    task.operand[task.operand_at(kY)].length == 1}};
  call.op.params = step.params;
  call.op.set = is_custom ? OpSet::Heavy : set_of(op_of(step.kernel).kernel.cost);
  return call;
}

bool is_far(const OperandAxes& axes) {
  int64_t reach = 0;
  for (const Axis& axis : std::span(axes.axis, axes.rank)) reach += (axis.extent - 1) * absolute(axis.stride);
  return reach > kMaxDirectReach;
}

Access access_along(const OperandAxes& axes, const KernelOperand& operand, unsigned pack,
                    bool packs_end_with_rows) {
  uint64_t period_bits = 0;
  uint64_t address_bits = operand.data;
  for_each_jump(axes, [&](int64_t period, int64_t weight) {
    period_bits |= period;
    address_bits |= weight;
  });
  return access_for(operand, axes.axis[0].stride, !packs_end_with_rows && (period_bits & (pack - 1)) != 0,
                    (address_bits & ((pack << operand.log2_size) - 1)) == 0);
}

bool make_direct_plan(const KernelCall& call, const Plan& plan, DirectPlan& direct) {
  DYAD_ASSERT(plan.first == 0 && plan.length > 0);
  if (plan.length > kMaxDirectLength || !packs_fit_chunks(call) || std::ranges::any_of(plan.axes, is_far))
    return false;
  direct = {};
  direct.length = static_cast<uint32_t>(plan.length);
  direct.op = call.op;
  int64_t periods[kDirectAxes - 1] = {};  // in the order in which they are first needed
  bool fits = true;
  for (int i = 0; i < kOperandCount; ++i) {
    const OperandAxes& axes = plan.axes[call.operand[i].given_as];
    DirectOperand& operand =
        direct.operand[i] = {call.operand[i], {static_cast<uint32_t>(axes.axis[0].stride)}};
    operand.data += axes.offset;
    operand.access = access_along(axes, operand, call.pack(), false);
    for_each_jump(axes, [&](int64_t period, int64_t weight) {
      const auto place =
          std::ranges::find_if(periods, [&](int64_t each) { return each == period || each == 0; }) - periods;
      fits = fits && place < std::ssize(periods);
      if (!fits) return;
      periods[place] = period;
      direct.period[place] = Period::of(static_cast<uint32_t>(period));
      operand.weight[place + 1] = static_cast<uint32_t>(weight);
    });
  }
  direct.prepares_inputs =
      direct.operand[kX].needs_preparing() || direct.operand[kY].needs_preparing() ? 1 : 0;
  return fits;
}

bool prefers_direct(const DirectPlan& direct, unsigned pack, bool is_tiled) {
  if (is_tiled) return direct.length <= kLongestDirectTransposed;
  if (direct.op.set == OpSet::Heavy) return direct.length <= kLongestDirectHeavy;
  const OpChoice& op = direct.op.choice;
  const bool shares_divisor = is_integer(op.type) && op.is_constant[kY] &&
                              (op_of(static_cast<OpId>(op.id)).kernel.forms & kConstantDivisor) != 0;
  unsigned bytes = 0;
  int conversions = 0;
  bool is_sparse = shares_divisor || pack * sizeof(uint64_t) == kChunkBytes;
  for (const DirectOperand& operand : direct.operand) {
    if (!operand.is_constant()) bytes += pack << operand.log2_size;
    conversions += operand.converts() ? 1 : 0;
    is_sparse =
        is_sparse || (operand.access >= Access::Strided && operand.log2_size < kLog2<sizeof(uint32_t)>);
  }
  return direct.length <= kLongestDirectSparse ||
         (!is_sparse && conversions != 1 && bytes >= kLeastBytesInFlight);
}

unsigned choose_grid(DirectPlan& direct, unsigned pack, bool is_guessed) {
  const unsigned packs = (direct.length - 1) / pack + 1;
  const bool is_heavy = direct.op.set == OpSet::Heavy;
  unsigned each = is_heavy && direct.length >= kShortestHeavyPair ? 2 : 1;  // for each thread
  if (!is_heavy && is_guessed && pack <= kLongestLoopingPack)
    each = std::clamp(packs / kLeastLoopingThreads, 1U, kMostGuessedPacks);
  const unsigned blocks = std::max((packs - 1) / (kThreads * each) + 1, is_guessed ? kLeastGuessedBlocks : 1);
  direct.lookahead = (!is_heavy && packs >= kFewestPrefetchedPacks ? kPacksAhead : blocks * kThreads) * pack;
  return blocks;
}

}  // namespace dyad::detail::gpu
