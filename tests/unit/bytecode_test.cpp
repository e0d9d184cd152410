// The instructions that a fused call runs, and the sweeps that the CPU makes of them.
#include "fusion/bytecode.h"

#include <fstream>
#include <thread>

#include "cpu/fused/program.h"
#include "formula/prepared_formula.h"
#include "fusion/code_cache.h"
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

  [[nodiscard]] const FusedTask& task() const { return formula->passes(false).list.front().prepared().task; }
  [[nodiscard]] Bytecode bytecode() const { return write_bytecode(task()); }
  [[nodiscard]] size_t sweeps() const { return cpu::Program(task(), {}).sweep_count(); }

  [[nodiscard]] Actions actions() const {
    Actions actions;
    for (const Instruction& instruction : bytecode().instructions) actions.push_back(instruction.action);
    return actions;
  }
};

TEST_CASE("a step that no output needs is dropped") {
  CHECK(SmallFormula({step(DYAD_OP_IGAMMA, 0, 1), step(DYAD_OP_ADD, 0, 1)}).actions() ==
        Actions{Apply, Write});
}

TEST_CASE("an input is converted once, and outputs are written last") {
  const SmallFormula formula({step(DYAD_OP_MULTIPLY, 0, 0), step(DYAD_OP_ADD, 2, 0)}, DType::BFloat16, {2});
  CHECK(formula.actions() == Actions{Convert, Apply, Convert, Convert, Apply, Convert, Write, Write});
}

TEST_CASE("cheap steps share a loop, whatever their neighbours, if loops are generated") {
  const bool has_loops = cpu::generates_loops();
  const Steps cheap{step(DYAD_OP_MULTIPLY, 0, 1), step(DYAD_OP_SQRT, 2), step(DYAD_OP_ADD, 3, 1)};
  CHECK(SmallFormula(cheap).sweeps() == (has_loops ? 1 : 3));
  CHECK(SmallFormula(cheap, DType::Float64, {2}).sweeps() == (has_loops ? 1 : 5));
  CHECK(SmallFormula(cheap, DType::Float16).sweeps() == (has_loops ? 1 : 10));  // Conversions count too.
  Steps around_a_power = cheap;
  around_a_power.insert(around_a_power.end(),
                        {step(DYAD_OP_POW, 4, 0), step(DYAD_OP_ADD, 5, 1), step(DYAD_OP_MULTIPLY, 6, 2)});
  CHECK(SmallFormula(around_a_power).sweeps() == (has_loops ? 3 : 6));
}

TEST_CASE("threads that ask for the same code at once make it once, and unused code is dropped") {
  static std::atomic<int> made = 0;
  struct Code {
    Code() {
      ++made;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  };
  const auto code_for = [](int key) { return CodeCache<Code, 4>::find_or_make(std::to_string(key)); };
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) thread = std::jthread([&] { code_for(0); });
  threads.clear();
  CHECK(made == 1);
  const auto held = code_for(0);
  const std::weak_ptr unused = code_for(1);
  for (int key = 2; key < 10; ++key) code_for(key);
  CHECK(unused.expired());
  CHECK(code_for(0) == held);
}

TEST_CASE("no memory is writable and executable at once") {
  const SmallFormula formula({step(DYAD_OP_MULTIPLY, 0, 1)});
  const cpu::Program program(formula.task(), {});
  std::ifstream maps("/proc/self/maps");
  int executable = 0;
  for (std::string line; std::getline(maps, line);
       executable += line.find(" r-x") != std::string::npos ? 1 : 0)
    CHECK_THAT(line, !says(" rwx"));
  CHECK(executable > 0);
}

}  // namespace
}  // namespace dyad::test
