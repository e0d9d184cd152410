// Both GPU entries give the CPU's bits.
#include <loops/cuda/kernel_call.h>

#include <numeric>

#include "cuda/tuning.h"
#include "gpu/device.h"
#include "support/catch.h"
#include "support/legacy_classes.h"

namespace dyad::test {
namespace {

void check_c_interface(const Job& job) { check_same_bits(run_on_gpu, job); }

// Runs the job through executeCudaShaped with each reversed axis turned forwards.
void check_forward_job(Job job) {
  for (View* view : {&job.x, &job.y, &job.z}) {
    for (size_t axis = 0; axis < view->strides.size(); ++axis) {
      int64_t& stride = view->strides[axis];
      view->offset += std::min<int64_t>(stride, 0) * (view->extents[axis] - 1);
      stride = std::abs(stride);
    }
  }
  check_same_bits(legacy_on_gpu(kAllResident), with_legacy_extras(job));
}

TEST_CASE("dyad_cuda_exec gives the CPU's bits for every op and type", "[values]") {
  for_each_dense_job(uniform_signatures(), 4000, check_c_interface);
  Random random(1);
  const auto signatures = all_signatures();
  for (int trial = 0; trial < 4000; ++trial) check_c_interface(random_dense_job(random, signatures, 300));
}

TEST_CASE("executeCudaShaped gives the CPU's bits for every op and type", "[values]") {
  for (const unsigned resident : {kAllResident, 0U}) {
    for_each_dense_job(legacy_signatures(), 500, [&](const Job& job) {
      check_same_bits(legacy_on_gpu(resident), with_legacy_extras(job));
    });
  }
}

TEST_CASE("a right or a wrong guess gives the CPU's bits for every op, type and layout",
          "[values][guesses]") {
  for (const Guess guess : {Guess::Right, Guess::Wrong}) {
    const auto check = [&](const Job& job) {
      check_same_bits(legacy_on_gpu(kAllResident, guess), with_legacy_extras(job));
    };
    for_each_dense_job(legacy_signatures(), 500, check);
    for_each_scattered_job(legacy_signatures(), 700, check);
    check_aliases(legacy_on_gpu(kAllResident, guess));
  }
  // Only the extras, or only some shape infos, are on the device.
  unsigned trial = 0;
  for_each_scattered_job(legacy_signatures(), 600, [&](const Job& job) {
    ++trial;
    check_same_bits(legacy_on_gpu(trial % 16, Guess::Right), with_legacy_extras(job));
  });
}

TEST_CASE("a scalar on the GPU gives the bits of an array filled with it", "[values]") {
  check_scalar_operands(run_on_gpu);
}

TEST_CASE("integer quotients on the GPU are right beside exact multiples", "[values]") {
  for_each_hard_quotient_job(check_c_interface);
}

TEST_CASE("16-bit quotients on the GPU are right for every divisor", "[large]") {
  for (const DType type : {DType::Int16, DType::UInt16}) {
    const View all = View::dense(type, {1 << 16});
    std::iota(reinterpret_cast<uint16_t*>(all.data()), reinterpret_cast<uint16_t*>(all.data()) + (1 << 16),
              uint16_t{0});
    // The largest multiple of each divisor is where an error would be greatest.
    const View largest = View::of(type, {type == DType::Int16 ? 32767.0L : 65535.0L}, {});
    const View x = all.cloned();
    run_on_cpu({OpId::FMod, largest, all, x});
    run_on_cpu({OpId::Subtract, largest, x, x});
    for (int below_multiple = 0; below_multiple < 3; ++below_multiple) {
      check_c_interface({OpId::Divide, x, all, all.cloned()});
      run_on_cpu({OpId::Subtract, x, View::of(type, {1}, {}), x});
    }
    check_c_interface({OpId::FloorDiv, all, all.with({300, 1}, {1, 1}), View::dense(type, {300, 1 << 16})});
  }
}

TEST_CASE("dyad_cuda_exec gives the CPU's bits on random layouts") {
  for_each_scattered_job(uniform_signatures(), 1500, check_c_interface);
  for_each_scattered_job(all_signatures(), 700, check_c_interface);
}

TEST_CASE("executeCudaShaped gives the CPU's bits on random layouts, wherever its arguments are") {
  unsigned trial = 0;
  for_each_scattered_job(legacy_signatures(), 1200, [&](const Job& job) {
    ++trial;
    check_same_bits(legacy_on_gpu(trial % 2 == 0 ? kAllResident : trial / 2 % 16), with_legacy_extras(job));
  });
}

// The quick planner takes only positive strides, which random layouts seldom have in all three operands.
TEST_CASE("a kernel's quick plan gives the CPU's bits on permuted, padded and broadcast layouts") {
  for_each_scattered_job(legacy_signatures(), 1500, check_forward_job);
}

TEST_CASE("tiles give the CPU's bits on random layouts") {
  for_each_scattered_job(legacy_signatures(), 1000,
                         [](const Job& job) { check_same_bits(run_in_tiles, with_legacy_extras(job)); });
}

TEST_CASE("unaligned rows give the CPU's bits") {
  check_unaligned_rows(run_on_gpu);
  check_unaligned_rows(legacy_on_gpu(kAllResident));
  check_unaligned_rows(run_in_tiles);
}

// It is small enough for racecheck.
TEST_CASE("each use of shared memory gives the CPU's bits", "[shared]") {
  for_each_scattered_job(legacy_signatures(), 40, [](const Job& job) {
    check_forward_job(job);
    check_same_bits(legacy_on_gpu(kAllResident, Guess::Wrong), with_legacy_extras(job));
    check_same_bits(run_in_tiles, with_legacy_extras(job));
  });
  // The host sends these to tiles, since y is wider than the op's type.
  Random random(1);
  const View wide = View::random(random, DType::Int64, {70, 70});
  for (const DType type : {DType::UInt8, DType::Float16, DType::Float32}) {
    const View x = View::random(random, type, {70, 70});
    for (const View& y : {wide, wide.with({70, 70}, {1, 70}), wide.with({70}, {1})})
      check_c_interface({OpId::Subtract, x.with({70, 70}, {1, 70}), y, View::dense(type, {70, 70})});
  }
}

TEST_CASE("a second pack for each thread gives the CPU's bits for every heavy op", "[large]") {
  Random random(1);
  for (const DType type : {DType::Float32, DType::Float16, DType::BFloat16}) {
    // The last block has only first packs, or part of its second too.
    const int64_t length = gpu::kShortestHeavyPair + (type == DType::Float32 ? 1201 : 800);
    const View x = View::random(random, type, {length});
    const View y = View::random(random, type, {length});
    for (const Op& row : kCatalogue) {
      if (row.kernel.owner != row.id || gpu::set_of(row.kernel.cost) != gpu::OpSet::Heavy) continue;
      const View scalar = View::of(type, {pick(random, std::array{0.5L, 2.0L, 1.75L})}, {});
      check_c_interface({row.id, x, y, View::dense(type, {length})});
      const View in_place = y.cloned();
      check_c_interface({row.id, scalar, in_place, in_place});
      if (row.arity == 2) check_c_interface({row.id, x, scalar, View::dense(type, {length})});
    }
  }
}

TEST_CASE("long arrays of short elements give the CPU's bits, with a guess and without", "[large][guesses]") {
  Random random(1);
  const Shape shape{gpu::kLongestDirectSparse / 1008 + 1, 1008};
  for (const DType type : {DType::Int8, DType::Int16, DType::Float16}) {
    const View x = View::random(random, type, shape);
    // A guessed kernel prefetches the first, and the second goes to tiles if it divides integers.
    for (const Job& job : {Job{OpId::Add, x, View::random(random, type, {1008}), View::dense(type, shape)},
                           Job{OpId::FloorDiv, x, View::of(type, {7}, {}), View::dense(type, shape)}}) {
      check_c_interface(job);
      check_same_bits(legacy_on_gpu(kAllResident, Guess::Right), with_legacy_extras(job));
    }
  }
}

TEST_CASE("full tiles give the CPU's bits", "[large]") {
  check_large_layouts(run_on_gpu);
  check_large_layouts(legacy_on_gpu(kAllResident));
  check_large_layouts(legacy_on_gpu(kAllResident, Guess::Right));
  check_large_layouts(run_in_tiles);
}

TEST_CASE("a rank too high for a planned launch is planned on the device") {
  Random random(1);
  const Shape shape(14, 2);
  for (int trial = 0; trial < 10; ++trial) {
    check_c_interface({OpId::Axpy,
                       View::scattered(random, DType::Float32, shape),
                       View::scattered(random, DType::Int8, shape),
                       View::scattered(random, DType::Float16, shape),
                       {0.1}});
  }
}

TEST_CASE("overlap on the GPU is as if the inputs were copied, given host shape infos") {
  check_overlaps(run_on_gpu);
  check_aliases(run_on_gpu);
  check_aliases(legacy_on_gpu(kAllResident));

  Random random(1);
  const View m = View::random(random, DType::Float32, {50, 50});
  check_same_bits(legacy_on_gpu(8), {OpId::Axpy, m.with({50, 50}, {1, 50}), m, m, {3}});
}

}  // namespace
}  // namespace dyad::test
