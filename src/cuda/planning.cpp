#include "cuda/planning.h"

#include <loops/plan/check.h>
#include <ops/traits.h>

#include <algorithm>
#include <array>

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

// The periods of a direct plan's slower axes, in the order in which they were first needed.
class Periods {
 public:
  // Gives the axis with this period, or kDirectAxes if there is no room for it.
  int axis_with(int64_t period, DirectPlan& direct) {
    int axis = 1;
    while (axis < used_ && periods_[axis] != period) ++axis;
    if (axis == used_ && used_ < kDirectAxes) {
      periods_[used_++] = period;
      direct.period[axis - 1] = Period::of(static_cast<uint32_t>(period));
    }
    return axis;
  }

 private:
  int64_t periods_[kDirectAxes] = {1};
  int used_ = 1;
};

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

bool make_direct_plan(const KernelCall& call, const Plan& plan, DirectPlan& direct) {
  DYAD_ASSERT(plan.first == 0 && plan.length > 0);
  if (plan.length > kMaxDirectLength || !packs_fit_chunks(call)) return false;
  direct = {};
  direct.length = static_cast<uint32_t>(plan.length);
  direct.op = call.op;
  const unsigned pack = call.pack();
  Periods periods;
  for (int i = 0; i < kOperandCount; ++i) {
    const OperandAxes& axes = plan.axes[call.operand[i].given_as];
    DirectOperand& operand = direct.operand[i] = {call.operand[i], {}};
    operand.data += axes.offset;
    operand.weight[0] = static_cast<uint32_t>(axes.axis[0].stride);

    int64_t reach = 0;
    int64_t period = 1;
    uint64_t period_bits = 0;
    uint64_t address_bits = operand.data;
    for (int axis = 0; axis < axes.rank; period *= axes.axis[axis++].extent) {
      const Axis step = axes.axis[axis];
      reach += (step.extent - 1) * absolute(step.stride);
      if (reach > kMaxDirectReach) return false;
      const int64_t weight =
          axis == 0 ? 0 : step.stride - axes.axis[axis - 1].extent * axes.axis[axis - 1].stride;
      if (weight == 0) continue;
      const int place = periods.axis_with(period, direct);
      if (place == kDirectAxes) return false;
      operand.weight[place] = static_cast<uint32_t>(weight);
      period_bits |= period;
      address_bits |= weight;
    }
    operand.access = access_for(call.operand[i], operand.weight[0], (period_bits & (pack - 1)) != 0,
                                (address_bits & ((pack << operand.log2_size) - 1)) == 0);
  }
  direct.prepares_inputs =
      direct.operand[kX].needs_preparing() || direct.operand[kY].needs_preparing() ? 1 : 0;
  return true;
}

bool prefers_direct(const DirectPlan& direct, unsigned pack, bool is_tiled) {
  if (is_tiled) return direct.length <= kLongestDirectTransposed;
  if (direct.op.set == OpSet::Heavy) return direct.length <= kLongestDirectHeavy;
  unsigned bytes = 0;
  int conversions = 0;
  bool is_sparse = pack * sizeof(uint64_t) == kChunkBytes;
  for (const DirectOperand& operand : direct.operand) {
    if (!operand.is_constant()) bytes += pack << operand.log2_size;
    conversions += operand.converts() ? 1 : 0;
    is_sparse =
        is_sparse || (operand.access >= Access::Strided && operand.log2_size < kLog2<sizeof(uint32_t)>);
  }
  return direct.length <= kLongestDirectSparse ||
         (!is_sparse && conversions != 1 && bytes >= kLeastBytesInFlight);
}

unsigned blocks_for(const DirectPlan& direct, unsigned pack, bool is_guessed) {
  const int64_t blocks = (direct.length - 1) / (kThreads * pack) + 1;
  int64_t packs = 1;  // for each thread
  if (direct.op.set == OpSet::Heavy)
    packs = direct.length >= kShortestHeavyPair ? 2 : 1;
  else if (is_guessed && pack <= kLongestLoopingPack)
    packs = std::clamp<int64_t>(blocks / kLeastLoopingBlocks, 1, kMostGuessedPacks);
  return static_cast<unsigned>(std::max((blocks - 1) / packs + 1, is_guessed ? kLeastGuessedBlocks : 1));
}

}  // namespace dyad::detail::gpu
