// The kernels that formulas get on a GPU are valid PTX. This needs only the toolkit's assembler.
#include "cuda/generated/ptx.h"

#include <fmt/format.h>

#include <ops/promotion.h>
#include <fstream>

#include "cuda/generated/teams.h"
#include "formula/prepared_formula.h"
#include "support/catch.h"
#include "support/folder.h"
#include "support/formulas.h"
#include "support/programs.h"
#include "support/reductions.h"

extern const bool tests_need_a_gpu = false;

namespace dyad::test {
namespace {

// Each call takes the next of the forms that a launch may need.
void assemble(const FusedTask& task, gpu::KernelForm form) {
  static unsigned calls = 0;
  form.batch_bytes = ++calls % 3 == 0 && !form.team ? 32760 : 0;
  form.starts_early = calls % 5 != 0;
  form.is_far = !form.is_tiled && calls % 7 == 0;
  for (int i = 0; i < task.inputs; ++i) {
    if (task.operand[i].length == 1 && calls % 2 == 0) form.operands[i].access = gpu::Access::ByValue;
  }
  const Folder folder;
  const std::string path = folder.path("formula.ptx");
  std::ofstream(path) << gpu::write_ptx(task, form);
  // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe)
  REQUIRE(std::system(fmt::format("'{}' -O0 -arch sm_90 '{}' -o /dev/null", DYAD_PTXAS, path).c_str()) == 0);
}

void assemble(const Prepared<FusedTask>& prepared) {
  static unsigned calls = 0;
  if (!prepared.task.domain) return assemble(prepared.task, gpu::Geometry(prepared, ++calls % 4 != 0).form);
  for (const gpu::Geometry& each : gpu::plan_teams(prepared.task).geometries)
    assemble(prepared.task, each.form);
}

int assemble_and_run(const dyad_prepared* prepared, const void* const* data) {
  for (const Pass& pass : prepared->formula->passes(true).list) {
    if (pass.prepared().task.length() > 0) assemble(pass.prepared());
  }
  return dyad_run(prepared, data);
}

TEST_CASE("the kernels of random formulas assemble") {
  const auto reach = [](const std::vector<View>& views, const auto& use) {
    Addresses data(views.size());
    std::ranges::transform(views, data.begin(), &View::data);
    use(data);
  };
  const Backend assembler{reach, nullptr, nullptr, assemble_and_run, nullptr};
  check_random_formulas(assembler, 80);
  check_random_reductions(assembler, 60, 200000);
  check_random_reducing_formulas(assembler, 40, 50000);
}

TEST_CASE("every op assembles for every type") {
  for (const DType type : all_types()) {
    const ShapeInfo input = make_shape_info(type, Shape{64});
    const std::array<const int64_t*, 2> inputs{input.data(), input.data()};
    // Each op's result goes into one sum, so that few kernels have them all.
    std::vector<dyad_formula_step> steps;
    int sum = 0;
    for (const Op& op : kCatalogue) {
      if (!accepts(op.family, {type, type, result_type(op, type, type)})) continue;
      static constexpr double kExtras[] = {1, 2, 3, 4};
      steps.push_back({static_cast<int>(op.family), op_num_of(op.id), {0, 1, 0}, kExtras, 4, 0});
      steps.push_back(
          {DYAD_TRANSFORM, DYAD_OP_ADD, {sum, static_cast<int>(steps.size()) + 1, 0}, nullptr, 0, 0});
      sum = static_cast<int>(steps.size()) + 1;
    }
    const dyad_output output{sum, input.data()};
    dyad_prepared* prepared = nullptr;
    REQUIRE(dyad_prepare(inputs.data(), 2, steps.data(), static_cast<int>(steps.size()), &output, 1,
                         &prepared) == DYAD_OK);
    for (const Pass& pass : prepared->formula->passes(true).list) assemble(pass.prepared());
    dyad_release(prepared);
  }
}

}  // namespace
}  // namespace dyad::test
