// The instructions that a fused call runs, and the passes that the CPU makes of them.
#include "fusion/bytecode.h"

#include "cpu/fused/program.h"
#include "formula/prepared_formula.h"
#include "unit/support.h"

namespace dyad::test {
namespace {

using Actions = std::vector<Action>;
using Steps = std::vector<dyad_formula_step>;
using enum Action;

dyad_formula_step step(int op_num, int x, int y = 0) {
  return {DYAD_TRANSFORM, op_num, {x, y, 0}, nullptr, 0, 0};
}

// The inputs are values 0 and 1. The last step is an output, and so are the other results.
struct SmallFormula {
  ShapeInfo row;
  std::shared_ptr<const PreparedFormula> formula;

  explicit SmallFormula(const Steps& steps, DType type = DType::Float32, std::vector<int> results = {})
      : row(dense({100}, 'c', type)) {
    results.push_back(static_cast<int>(steps.size()) + 1);
    std::vector<dyad_output> outputs;
    outputs.reserve(results.size());
    for (const int value : results) outputs.push_back({value, row.data()});
    dyad_prepared* prepared = nullptr;
    REQUIRE(dyad_prepare(std::array<const int64_t*, 2>{row.data(), row.data()}.data(), 2, steps.data(),
                         static_cast<int>(steps.size()), outputs.data(), static_cast<int>(outputs.size()),
                         &prepared) == DYAD_OK);
    formula = prepared->formula;
    dyad_release(prepared);
  }

  [[nodiscard]] const FusedTask& task() const { return formula->passes().front().prepared().task; }
  [[nodiscard]] Bytecode bytecode() const { return write_bytecode(task()); }
  [[nodiscard]] size_t passes() const { return cpu::Program(task(), 0).passes_for_groups(); }

  [[nodiscard]] Actions actions() const {
    Actions actions;
    for (const Instruction& instruction : bytecode().instructions) actions.push_back(instruction.action);
    return actions;
  }
};

TEST_CASE("a value that only the next step reads needs no slot") {
  const SmallFormula chain({step(DYAD_OP_MULTIPLY, 0, 1), step(DYAD_OP_SUBTRACT, 0, 2)});
  CHECK(chain.actions() == Actions{Apply, Apply, Write});
  CHECK(chain.bytecode().slot_count == 0);
}

TEST_CASE("a slot is used again once its value is dead") {
  const SmallFormula formula({step(DYAD_OP_ADD, 0, 1), step(DYAD_OP_SUBTRACT, 0, 1),
                              step(DYAD_OP_DIVIDE, 3, 2), step(DYAD_OP_ADD, 4, 0),
                              step(DYAD_OP_MULTIPLY, 0, 1), step(DYAD_OP_ADD, 6, 5)});
  CHECK(formula.bytecode().slot_count == 1);
}

TEST_CASE("a step that no output needs is dropped") {
  CHECK(SmallFormula({step(DYAD_OP_IGAMMA, 0, 1), step(DYAD_OP_ADD, 0, 1)}).actions() ==
        Actions{Apply, Write});
}

TEST_CASE("an input is converted once, and outputs are written last") {
  const SmallFormula formula({step(DYAD_OP_MULTIPLY, 0, 0), step(DYAD_OP_ADD, 2, 0)}, DType::BFloat16, {2});
  CHECK(formula.actions() == Actions{Convert, Apply, Convert, Convert, Apply, Convert, Write, Write});
}

TEST_CASE("cheap steps share a pass, whatever their neighbours, if the instruction set has chains") {
  const bool has_chains = cpu::target().find_chain(DType::Float32) != nullptr;
  const Steps cheap{step(DYAD_OP_MULTIPLY, 0, 1), step(DYAD_OP_SQRT, 2), step(DYAD_OP_ADD, 3, 1)};
  CHECK(SmallFormula(cheap).passes() == (has_chains ? 1 : 3));
  CHECK(SmallFormula(cheap, DType::Float64, {2}).passes() == (has_chains ? 1 : 4));
  CHECK(SmallFormula(cheap, DType::Float16).passes() == (has_chains ? 2 : 10));  // Conversions count too.
  Steps around_a_power = cheap;
  around_a_power.insert(around_a_power.end(),
                        {step(DYAD_OP_POW, 4, 0), step(DYAD_OP_ADD, 5, 1), step(DYAD_OP_MULTIPLY, 6, 2)});
  CHECK(SmallFormula(around_a_power).passes() == (has_chains ? 3 : 6));
}

}  // namespace
}  // namespace dyad::test
