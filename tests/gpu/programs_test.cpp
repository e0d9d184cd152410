// Fused and batched calls on the GPU give the CPU's bits.
#include "support/programs.h"

#include <dyad/any_calls.h>
#include <fmt/format.h>

#include "gpu/device.h"
#include "support/catch.h"
#include "support/formulas.h"
#include "support/properties.h"
#include "support/reductions.h"

namespace dyad::test {
namespace {

// An array of rank 0 stays on the host every other time, unless it is the last z.
void reach_gpu(const std::vector<View>& views, const std::function<void(const Addresses&)>& run) {
  static unsigned scalars = 0;
  const Mirror mirror(views);
  Addresses data;
  for (const View& view : views) {
    const bool may_stay = view.extents.empty() && view.storage != views.back().storage;
    data.push_back(may_stay && ++scalars % 2 == 0 ? view.data() : mirror.data(view));
  }
  run(data);
  mirror.finish(nullptr);
}

void reach_all_on_gpu(const std::vector<View>& views, const std::function<void(const Addresses&)>& run) {
  const Mirror mirror(views);
  Addresses data;
  for (const View& view : views) data.push_back(mirror.data(view));
  run(data);
  mirror.finish(nullptr);
}

const Backend kGpu{reach_gpu, [](auto... arguments) { return dyad_cuda_exec_fused(arguments..., nullptr); },
                   [](auto... arguments) { return dyad_cuda_exec_batch(arguments..., nullptr); },
                   [](auto... arguments) { return dyad_cuda_run(arguments..., nullptr); },
                   [](auto... arguments) { return dyad_cuda_run_batch(arguments..., nullptr); }};

// Any output of a formula with reductions may have rank 0.
const Backend kAllOnGpu{reach_all_on_gpu, nullptr, nullptr, kGpu.run, nullptr};

TEST_CASE("a formula on the GPU gives the CPU's bits for every op and type", "[values][fused]") {
  const auto check = [](const Job& job) { check_same_bits(as_fused(kGpu), job); };
  for_each_dense_job(uniform_signatures(), 2000, check);
  Random random(1);
  const auto signatures = all_signatures();
  for (int trial = 0; trial < 500; ++trial) check(random_dense_job(random, signatures, 300));
}

TEST_CASE("a scalar in a formula on the GPU gives the bits of an array filled with it", "[values][fused]") {
  check_scalar_operands(as_fused(kGpu));
}

TEST_CASE("on the GPU, a program of one step and a batch of one item are that call", "[fused]") {
  for (const Engine& engine : {as_fused(kGpu), as_batch(kGpu)}) {
    for_each_scattered_job(all_signatures(), 200, [&](const Job& job) { check_same_bits(engine, job); });
    check_overlaps(engine);
    check_aliases(engine);
  }
}

TEST_CASE("random programs on the GPU give the bits of one call for each step", "[fused]") {
  check_random_programs(kGpu, 300);
}

TEST_CASE("random formulas on the GPU give each output the bits of one call for each step", "[fused]") {
  check_random_formulas(kGpu, 300);
}

TEST_CASE("random reductions on the GPU have the bits of a tree of pairs", "[fused][reductions]") {
  fmt::print("digest of short reductions: {:016x}\n", check_random_reductions(kGpu, 1500, 2000));
}

TEST_CASE("long reductions on the GPU have those bits", "[fused][reductions]") {
  fmt::print("digest of long reductions: {:016x}\n", check_random_reductions(kGpu, 100, 200000));
}

TEST_CASE("reductions that fill the GPU have those bits", "[fused][reductions][large]") {
  check_random_reductions(kGpu, 40, 3000000);
}

TEST_CASE("random formulas with reductions on the GPU have the bits of their steps", "[fused][reductions]") {
  check_random_reducing_formulas(kAllOnGpu, 200, 2000);
  check_random_reducing_formulas(kAllOnGpu, 60, 150000);
}

TEST_CASE("a reduction of several launches can be captured", "[fused][reductions][graph]") {
  const Stream stream;
  const Device gpu = Device::gpu(stream.get());
  const AnyArray x = AnyArray::zeros(DType::Float32, Shape{1 << 20}, gpu);
  const AnyArray z = AnyArray::zeros(DType::Float32, {}, gpu);
  Graph graph(stream.get(), [&] { evaluate(Reduction::Std, std::array<ArrayOrNumber, 1>{x}, z, {}); });
  for (const int value : {2, 6}) {
    x.slice(0, 0, 1 << 19).assign(value);
    require_ok(graph.run());
    CHECK(z.to_string() == std::to_string(value / 2));
  }
}

TEST_CASE("a reduction that needs too many blocks is refused", "[reductions]") {
  const auto one = AnyArray::zeros(DType::Float32, Shape{1}, Device::gpu());
  const auto repeated =
      AnyArray::view(one.data(), DType::Float32, Shape{5000000, 5000000}, Shape{0, 0}, Device::gpu());
  CHECK_THROWS_WITH(evaluate(Reduction::Sum, std::array<ArrayOrNumber, 1>{repeated}),
                    says("more blocks than a GPU can launch"));
}

TEST_CASE("small reductions on the GPU share memory without a race", "[reductions][shared]") {
  check_random_reductions(kGpu, 40, 3000);
  check_random_reducing_formulas(kAllOnGpu, 12, 3000);
}

TEST_CASE("a batch of formulas on the GPU gives the results of running each in order", "[fused]") {
  check_formula_batches(kGpu);
}

TEST_CASE("a bad formula on the GPU is refused with nothing written", "[fused]") {
  check_formula_refusals(kGpu);
}

TEST_CASE("programs with the most inputs and steps are right on the GPU", "[fused]") {
  check_largest_programs(kGpu);
}

TEST_CASE("programs over long arrays are right on the GPU", "[large][fused]") {
  check_long_programs(kGpu);
  check_large_layouts(as_fused(kGpu));
}

TEST_CASE("a batch on the GPU gives the results of one call for each item, in order", "[fused]") {
  check_random_batches(kGpu);
}

TEST_CASE("bad programs and batches are refused on the GPU", "[fused]") {
  check_program_refusals(kGpu);
  check_batch_refusals(kGpu);
}

TEST_CASE("host arrays in a program or a batch are refused before any launch", "[fused]") {
  std::vector<float> host{1, 2, 3};
  const DeviceBytes device = upload(host);
  const ShapeInfo info = make_shape_info(DType::Float32, Shape{3});
  const dyad_input inputs[] = {{device.get(), info.data()}, {host.data(), info.data()}};
  const dyad_step add{0, 0, 0, 1, nullptr, 0, 0};
  CHECK(kGpu.fused(inputs, 2, &add, 1, device.get(), info.data()) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("input 1 is in pageable host memory"));

  const dyad_operands good{device.get(), info.data(), device.get(), info.data(), device.get(), info.data()};
  dyad_operands items[] = {good, good};
  items[1].z = host.data();
  CHECK(kGpu.batch(0, 0, items, 2, nullptr, 0) == DYAD_BAD_ARGUMENT);
  CHECK_THAT(dyad_last_error(), says("item 1: z is in pageable host memory"));
  CHECK(download<float>(device.get(), 3) == host);
}

}  // namespace
}  // namespace dyad::test
