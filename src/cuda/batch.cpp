// Runs a batch. Small contiguous items of the same types share launches, and any other gets its own.
#include <map>
#include <memory>

#include "core/errors.h"
#include "core/float_environment.h"
#include "core/input_copy.h"
#include "cuda/execute.h"
#include "cuda/interpreter/assembler.h"
#include "cuda/locator.h"

namespace dyad::detail::gpu {
namespace {

// From this length, an item takes longer than a launch.
constexpr int64_t kLargeItem = 1 << 21;

enum class Form : uint8_t { Contiguous, Constant, ByValue };

// What the items of a launch have in common.
struct Kind {
  std::array<DType, kOperandCount> type;
  std::array<Form, 2> form;

  auto operator<=>(const Kind&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

Kind place_data(const Call& call, Locator& locator) {
  Kind kind{};
  for (int i = 0; i < kOperandCount && call.array[kZ].length > 0; ++i) {
    const ArrayRef& array = call.array[i];
    const Memory memory = locator.memory_of(array.data);
    if (!is_reachable(memory) && (i == kZ || !can_travel(memory, array)))
      refuse(call.op.id, describe(memory, operand_name(i)));
    kind.type[i] = array.type;
    if (i != kZ && array.length == 1) kind.form[i] = is_reachable(memory) ? Form::Constant : Form::ByValue;
  }
  return kind;
}

// `plan` and `grid` are scratch.
bool can_share_launch(const Call& call, const Kind& kind, Grid& grid, Plan& plan) {
  if (call.array[kZ].length >= kLargeItem) return false;
  make_plan(call, grid, plan);
  for (int position = 0; position < kOperandCount; ++position) {
    const int i = call.operand_at(position);
    const Walk& walk = plan.walk[position];
    if (walk.data == nullptr || (i != kZ && kind.form[i] == Form::ByValue)) continue;
    const ArrayRef& array = call.array[i];
    const bool is_flat =
        walk.rank == 1 && walk.data == array.data && walk.step[0].stride == size_of(array.type);
    if (!is_flat && array.length > 1) return false;
    if (i != kZ && must_copy(call, i)) return false;
  }
  return true;
}

// A program of one step, planned for items of this kind and any length.
std::unique_ptr<Assembler> assemble(const Request& item, const Kind& kind, cudaStream_t stream) {
  const dyad_input inputs[] = {{item.data[kX], item.shape_info[kX]}, {item.data[kY], item.shape_info[kY]}};
  const dyad_step step{
      item.family, item.op_num, kX, kY, static_cast<const double*>(item.extra), item.extra_count, 0};
  const Program program({inputs, 2, &step, 1, const_cast<void*>(item.data[kZ]), item.shape_info[kZ]});

  FusedPlan plan;
  plan.operands = program.input_count() + 1;
  plan.length = kLargeItem;
  plan.tiled = false;
  InputValues values;
  for (int i = 0; i < plan.count(); ++i) {
    const ArrayRef& array = i == plan.z() ? program.z : program.inputs[i].array;
    const Form form = i == plan.z() ? Form::Contiguous : kind.form[program.inputs[i].given_as];
    if (form == Form::ByValue) values[i] = 0;
    plan.walk[i].start(array.data);
    plan.walk[i].append(plan.length, form == Form::Contiguous ? size_of(array.type) : 0);
  }
  return std::make_unique<Assembler>(program, plan, values, true, stream);
}

BatchItem item_for(const Call& call, const Kind& kind) {
  BatchItem item{{}, static_cast<uint32_t>(call.array[kZ].length), 0};
  for (int i = 0; i < kOperandCount; ++i) {
    const ArrayRef& array = call.array[i];
    item.data[i] = i != kZ && kind.form[i] == Form::ByValue ? bits_at(array.data, array.type)
                                                            : reinterpret_cast<uintptr_t>(array.data);
  }
  return item;
}

}  // namespace

void execute(const BatchRequest& request, cudaStream_t stream) {
  const DefaultFloatEnvironment environment;
  const std::vector<Call> calls = check_batch(request);
  Locator locator(stream);
  std::vector<Kind> kinds(calls.size());
  for (size_t i = 0; i < calls.size(); ++i)
    within("item", static_cast<int64_t>(i), [&] { kinds[i] = place_data(calls[i], locator); });
  const bool keeps_order = !are_independent(calls);

  std::map<Kind, std::unique_ptr<Assembler>> launches;
  Grid grid;
  Plan plan;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (calls[i].array[kZ].length == 0) continue;
    if (keeps_order || !can_share_launch(calls[i], kinds[i], grid, plan)) {
      execute(request.item(i), stream);
      continue;
    }
    auto& assembler = launches[kinds[i]];
    if (assembler == nullptr) assembler = assemble(request.item(i), kinds[i], stream);
    assembler->add_item(item_for(calls[i], kinds[i]));
  }
  for (const auto& [kind, assembler] : launches) assembler->launch();
}

}  // namespace dyad::detail::gpu
