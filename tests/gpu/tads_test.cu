// The scalar and broadcast classes, and their entries in dyad.h, on the GPU.
#include <loops/broadcasting.h>
#include <loops/broadcasting_bool.h>
#include <loops/scalar.h>
#include <loops/scalar_bool.h>

#include "gpu/device.h"
#include "support/catch.h"
#include "support/tads.h"

namespace dyad::test {
namespace {

// These say which arguments are on the device.
constexpr unsigned kInfos = 1, kDimension = 2, kBuffers = 4, kExtras = 8;

template <class Run>
TableEngine with_resident(unsigned resident, Run run, Guess guess = Guess::None) {
  return [=](const TableJob& table_job) {
    const Job& job = table_job.job;
    std::vector<DeviceBytes> copies;
    const auto placed = [&](unsigned part, const auto& list, bool is_long = false) -> decltype(list.data()) {
      if (list.empty() || (resident & part) == 0) return list.empty() ? nullptr : list.data();
      void* const copy =
          is_long ? copies.emplace_back(upload(list)).get() : upload_unseen(as_bytes(std::span(list)));
      return static_cast<decltype(list.data())>(copy);
    };
    const std::array infos{job.x.shape_info(), job.y.shape_info(), job.z.shape_info()};
    const View extras = legacy_extras(job);
    const auto& buffers = table_job.buffers;
    TableArguments arguments{
        {},
        {placed(kInfos, infos[kX]), placed(kInfos, infos[kY]), placed(kInfos, infos[kZ])},
        const_cast<char*>(placed(kExtras, *extras.storage)),
        placed(kDimension, table_job.dimension),
        {placed(kBuffers, buffers[0]), placed(kBuffers, buffers[1], true), placed(kBuffers, buffers[2]),
         placed(kBuffers, buffers[3], true)}};
    cudaStream_t stream = nullptr;
    const auto run_on = [&](const Mirror& mirror) {
      std::ranges::copy(std::array{mirror.data(job.x), mirror.data(job.y), mirror.data(job.z)},
                        arguments.data);
      run(table_job, arguments, stream);
    };
    for (int call = 0; guess == Guess::Right && call < 2; ++call) {
      const Mirror scratch(job);
      run_on(scratch);
      static_cast<void>(dyad_cuda_synchronize(stream));  // The last call has the same fault, if any.
    }
    const Mirror mirror(job);
    run_on(mirror);
    mirror.finish(stream);
  };
}

void by_class(const TableJob& job, const TableArguments& arguments, cudaStream_t stream) {
  dim3 dims;
  call_class_on_gpu(job, arguments, dims, &stream);
}

void by_c(const TableJob& job, const TableArguments& arguments, cudaStream_t stream) {
  call_c(job, arguments, [&](const dyad_legacy_call& call) { return dyad_legacy_cuda_exec(&call, stream); });
}

TEST_CASE("on the GPU, every op of the scalar and broadcast tables gives the pairwise bits in every form",
          "[tads]") {
  check_tables(with_resident(kInfos | kDimension | kBuffers | kExtras, by_class));
  check_tables(with_resident(0, by_class));
  check_tables(with_resident(kBuffers | kExtras, by_c));
}

TEST_CASE("on the GPU, the scalar and broadcast tables give the same from a guess", "[tads][guesses]") {
  const TableEngine engine = with_resident(kInfos | kDimension | kBuffers | kExtras, by_class, Guess::Right);
  check_tables(engine);
  check_tad_refusals(engine);
  CHECK_THROWS_WITH(check_tad_overlap(engine), says("y overlaps z"));
}

TEST_CASE("on the GPU, a broadcast may read one of z's own TADs if the host can see that", "[tads]") {
  check_tad_overlap(with_resident(0, by_class));
  CHECK_THROWS_WITH(check_tad_overlap(with_resident(kDimension, by_class)), says("y overlaps z"));
}

TEST_CASE("on the GPU, bad TADs are refused with nothing written", "[tads]") {
  check_tad_refusals(with_resident(0, by_c));
  check_tad_refusals(with_resident(kInfos | kDimension | kBuffers, by_class));
}

struct Difference {
  SD_DEVICE static float op(float x, float y) { return x - y; }
  SD_OP_DEF static float op(float x, float y, float* params) { return params[0] * (x - y); }
};

TEST_CASE("on the GPU, the scalar and broadcast classes take an OpType", "[tads]") {
  using Broadcasts = functions::broadcast::Broadcast<float, float, float>;
  using Scalars = functions::scalar::ScalarTransform<float, float, float>;
  const LongType matrix[] = {2, 3, 2, 2, 1, 0, 1, 'c'};
  const LongType row[] = {1, 2, 1, 0, 1, 'c'};
  const DeviceBytes x = upload(std::vector<float>{10, 20, 30, 40, 50, 60});
  const DeviceBytes y = upload(std::vector<float>{1, 2, 3});
  const DeviceBytes z = allocate(6 * sizeof(float));
  const DeviceBytes in_order = upload(std::vector<LongType>{0, 2, 4});
  const DeviceBytes shuffled = upload(std::vector<LongType>{2, 0, 4});
  const auto results = [&] {
    require_ok(dyad_cuda_synchronize(nullptr));
    return download<float>(z.get(), 6);
  };
  dim3 dims;
  Broadcasts::intermediateBroadcast<Difference>(dims, nullptr, x.get(), matrix, y.get(), row, z.get(),
                                                matrix);
  CHECK(results() == std::vector<float>{9, 18, 29, 38, 49, 58});
  Broadcasts::intermediateInverseBroadcast<Difference>(dims, nullptr, y.get(), row, x.get(), matrix, z.get(),
                                                       matrix, nullptr, 0, row, words(in_order), nullptr,
                                                       nullptr);
  CHECK(results() == std::vector<float>{-9, -18, -29, -38, -49, -58});
  Scalars::intermediateAlongDimension<Difference>(dims, nullptr, x.get(), matrix, z.get(), matrix, y.get(),
                                                  y.get() + sizeof(float), nullptr, 0, row, words(shuffled),
                                                  row, words(in_order));
  CHECK(results() == std::vector<float>{58, 78, 16, 36, 94, 114});
  Scalars::intermediateShaped<Difference>(dims, nullptr, x.get(), nullptr, matrix, z.get(), nullptr, matrix,
                                          y.get(), y.get(), nullptr);
  CHECK(results() == std::vector<float>{9, 19, 29, 39, 49, 59});
  Broadcasts::intermediateBroadcast<simdOps::Add<float, float, float>>(
      dims, nullptr, x.get(), matrix, y.get(), row, z.get(), matrix, nullptr, 0, row, words(shuffled), row,
      words(in_order));
  CHECK(results() == std::vector<float>{31, 42, 11, 22, 51, 62});
}

TEST_CASE("on the GPU, the bool classes take an OpType", "[tads]") {
  using Bools = functions::broadcast::BroadcastBool<float, bool>;
  using Less = simdOps::LessThan<float, bool>;
  using Flags = std::vector<char>;
  const LongType matrix[] = {2, 2, 2, 2, 1, 0, 1, 'c'};
  const LongType row[] = {1, 2, 1, 0, 1, 'c'};
  const DeviceBytes x = upload(std::vector<float>{1, 2, 6, 4});
  const DeviceBytes y = upload(std::vector<float>{5, 3});
  const DeviceBytes z = allocate(4);
  const int axis = 0;
  const auto results = [&] {
    require_ok(dyad_cuda_synchronize(nullptr));
    return download<char>(z.get(), 4);
  };
  dim3 dims;
  Bools::intermediateBroadcast<Less>(dims, nullptr, x.get(), matrix, y.get(), row, z.get(), matrix, nullptr);
  CHECK(results() == Flags{1, 1, 0, 0});
  Bools::intermediateInverseBroadcast<Less>(dims, nullptr, y.get(), row, x.get(), matrix, z.get(), matrix,
                                            nullptr, &axis, 1, nullptr, nullptr, nullptr, nullptr);
  CHECK(results() == Flags{0, 0, 1, 1});
  Bools::intermediateBroadcast<Less>(dims, nullptr, x.get(), matrix, y.get(), row, z.get(), matrix, nullptr,
                                     &axis, 1, nullptr, nullptr, nullptr, nullptr);
  CHECK(results() == Flags{1, 1, 0, 0});
  functions::scalar::ScalarBoolTransform<float, bool>::intermediateShaped<Less>(
      dims, nullptr, x.get(), matrix, z.get(), matrix, y.get(), nullptr, nullptr);
  CHECK(results() == Flags{1, 1, 0, 1});
}

}  // namespace
}  // namespace dyad::test
