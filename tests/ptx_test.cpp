// The kernels that formulas get on a GPU are valid PTX. This needs only the toolkit's assembler.
#include "cuda/generated/ptx.h"

#include <fmt/format.h>

#include <ops/promotion.h>
#include <fstream>

#include "formula/prepared_formula.h"
#include "support/catch.h"
#include "support/folder.h"
#include "support/formulas.h"
#include "support/programs.h"

extern const bool tests_need_a_gpu = false;

namespace dyad::test {
namespace {

// Each call takes the next of the forms that a launch may need.
void assemble(const Prepared<FusedTask>& prepared) {
  static unsigned calls = 0;
  gpu::KernelForm form = gpu::Geometry(prepared, ++calls % 4 != 0).form;
  form.batch_bytes = calls % 3 == 0 ? 32760 : 0;
  form.starts_early = calls % 5 != 0;
  form.is_far = !form.is_tiled && calls % 7 == 0;
  for (int i = 0; i < prepared.task.inputs; ++i) {
    if (prepared.task.operand[i].length == 1 && calls % 2 == 0) form.operands[i].reach = gpu::Reach::ByValue;
  }
  const Folder folder;
  const std::string path = folder.path("formula.ptx");
  std::ofstream(path) << gpu::write_ptx(prepared.task, form);
  // NOLINTNEXTLINE(cert-env33-c, concurrency-mt-unsafe)
  REQUIRE(std::system(fmt::format("'{}' -O0 -arch sm_90 '{}' -o /dev/null", DYAD_PTXAS, path).c_str()) == 0);
}

int assemble_and_run(const dyad_prepared* prepared, const void* const* data) {
  for (const Pass& pass : prepared->formula->passes()) {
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
  check_random_formulas({reach, nullptr, nullptr, assemble_and_run, nullptr}, 80);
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
    for (const Pass& pass : prepared->formula->passes()) assemble(pass.prepared());
    dyad_release(prepared);
  }
}

}  // namespace
}  // namespace dyad::test
