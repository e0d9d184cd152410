// Records formulas, and runs them on arrays.
#include <dyad/any_calls.h>

#include "array/graph.h"
#include "array/placement.h"
#include "array/shapes.h"
#include "array/strict.h"
#include "cpu/execute.h"
#include "cuda/execute.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

struct detail::FusedState {
  Graph graph;
  int result;
  std::vector<DType> usual_types;
  std::optional<TypedSteps> usual_steps;

  // Returns use(steps). `z` is None for the type that the last step promotes to.
  template <class Use>
  auto with_steps(AnyFused::Inputs inputs, DType z, Use use) const {
    if (std::ranges::count(inputs, nullptr) > 0) refuse("an input of the expression is null");
    const bool is_usual = usual_steps && std::ranges::equal(inputs, usual_types, {}, &AnyArray::type);
    if (is_usual && (z == DType::None || z == usual_steps->result)) return use(*usual_steps);
    std::vector<DType> types(inputs.size());
    std::ranges::transform(inputs, types.begin(), &AnyArray::type);
    const TypedSteps steps = graph.typed_for(result, types, z);
    if (steps.drops_fractions) report_truncation(steps.result);
    return use(steps);
  }
};

namespace {

void run_steps(const TypedSteps& typed, AnyFused::Inputs inputs, const AnyArray& z,
               const CallOptions& options) {
  std::array<dyad_input, kMaxInputs> given{};
  int count = 0;
  Placement placement;
  placement.add(&z);
  for (const AnyArray* input : inputs) {
    given.at(count++) = {input->data(), input->shape_info()};
    placement.add(input);
  }
  for (const Constant& constant : typed.constants) given.at(count++) = constant.input();
  const FusedRequest request{given.data(),       count,
                             typed.steps.data(), static_cast<int>(typed.steps.size()),
                             z.data(),           z.shape_info()};
  placement.run(
      options.stream, [&] { cpu::execute_fused(request); },
      [&](cudaStream_t stream) { gpu::execute_fused(request, stream); });
}

}  // namespace

Formula::Formula(int input_count) : graph_(std::make_shared<Graph>(input_count)) {}
int Formula::add_number(const Number& number) { return graph_->add_number(number); }
int Formula::add_step(OpId op, int x, int y, std::span<const double> extras) {
  return graph_->add_step(op, x, y, extras);
}
int Formula::add_cast(int value, DType type) { return graph_->add_cast(value, type); }

AnyFused::AnyFused(const Formula& formula, int result, std::span<const DType> usual_types) {
  const auto state = std::make_shared<FusedState>(
      FusedState{*formula.graph_, result, {usual_types.begin(), usual_types.end()}, {}});
  if (!usual_types.empty()) state->usual_steps = state->graph.typed_for(result, usual_types);
  state_ = state;
}

AnyArray AnyFused::run(Inputs inputs, const CallOptions& options) const {
  return state_->with_steps(inputs, options.type, [&](const TypedSteps& typed) {
    AnyArray z = allocate_result(typed.result, inputs, options);
    run_steps(typed, inputs, z, options);
    return z;
  });
}

void AnyFused::run(Inputs inputs, const AnyArray& z, const CallOptions& options) const {
  state_->with_steps(inputs, z.type(), [&](const TypedSteps& typed) {
    check_pairing(inputs, z);
    run_steps(typed, inputs, z, options);
  });
}

}  // namespace dyad::inline DYAD_ABI
