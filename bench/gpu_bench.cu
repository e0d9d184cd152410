// Times both GPU entries against CUB's dense add, and a small call against a bare launch.
//   dyad_gpu_bench [side] [text that a workload's name must hold]
#include <dyad/device.h>
#include <dyad/dyad.h>
#include <loops/pairwise_transform.h>

#include <chrono>
#include <cstdio>
#include <cub/device/device_transform.cuh>
#include <functional>
#include <memory>

#include "workloads.h"

namespace {

using namespace dyad::bench;
using dyad::DType;
using dyad::OpId;
using Clock = std::chrono::steady_clock;
using Floats = functions::pairwise_transforms::PairWiseTransform<float, float, float>;

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

void check_dyad(int status) {
  if (status != DYAD_OK) throw std::runtime_error(dyad_last_error());
}

// Programs that care for speed use a stream of their own.
cudaStream_t stream() {
  static const dyad::Stream kStream;
  return kStream.device().stream();
}

// The elements repeat to fill `total` bytes.
std::shared_ptr<char> upload(const auto& elements, size_t total) {
  const size_t count = std::span(elements).size_bytes();
  char* device = nullptr;
  check(cudaMalloc(&device, total));
  check(cudaMemcpy(device, elements.data(), count, cudaMemcpyHostToDevice));
  for (size_t done = count; done < total; done *= 2)
    check(cudaMemcpy(device + done, device, std::min(done, total - done), cudaMemcpyDeviceToDevice));
  check(cudaDeviceSynchronize());
  return {device, cudaFree};
}

// The host remembers nothing of a shape info at a new address, so a first call takes the next of these
// copies.
constexpr size_t kCopies = 16384;

struct DeviceArray {
  explicit DeviceArray(const View& view)
      : storage(upload(view.make_pattern(), view.storage_bytes())),
        data(storage.get() + view.offset * size_of(view.type)),
        info(view.shape_info()),
        device_info(upload(info, kCopies * sizeof info)) {}

  [[nodiscard]] const int64_t* resident_info(size_t copy) const {
    return reinterpret_cast<const int64_t*>(device_info.get() + copy * sizeof info);
  }
  [[nodiscard]] const sd::LongType* legacy_info() const {
    return reinterpret_cast<const sd::LongType*>(device_info.get());
  }
  [[nodiscard]] float* floats() const { return reinterpret_cast<float*>(data); }

  std::shared_ptr<char> storage;
  char* data;
  ShapeInfo info;
  std::shared_ptr<char> device_info;
};

struct Arrays {
  explicit Arrays(Workload workload) : work(std::move(workload)), x(work.x), y(work.y), z(work.z) {}

  void call_c() const {
    check_dyad(dyad_cuda_exec(work.family(), work.op_num(), x.data, x.info.data(), y.data, y.info.data(),
                              z.data, z.info.data(), nullptr, 0, stream()));
  }

  // What executeCudaShaped does, for types chosen at run time.
  void call_legacy(size_t copy = 0) const {
    exec_on_gpu({Table::Pairwise, static_cast<dyad::Family>(work.family()), work.op_num()},
                {.data = {x.data, y.data, z.data},
                 .shape_info = {x.resident_info(copy), y.resident_info(copy), z.resident_info(copy)},
                 .extras = {},
                 .stated = {work.x.type, work.y.type, work.z.type}},
                stream(), nullptr);
  }

  Workload work;
  DeviceArray x, y, z;
};

double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

double median(std::span<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// Gives each call's median over rounds of a batch. The calls take turns, since a launch's cost and the GPU's
// clock drift by more than they differ. Without `wait`, it is the host's share alone.
template <size_t kCount>
std::array<double, kCount> in_turns(int rounds, int batch, bool wait,
                                    const std::array<std::function<void()>, kCount>& calls) {
  std::array<std::vector<double>, kCount> times;
  for (const auto& call : calls) call();
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < kCount; ++i) {
      check_dyad(dyad_cuda_synchronize(nullptr));
      const auto start = Clock::now();
      for (int call = 0; call < batch; ++call) calls[i]();
      if (wait) check(cudaDeviceSynchronize());
      times[i].push_back(microseconds_since(start) / batch);
    }
  }
  std::array<double, kCount> medians{};
  for (size_t i = 0; i < kCount; ++i) medians[i] = median(times[i]);
  return medians;
}

double microseconds(int batch, const std::function<void()>& call) {
  return in_turns<1>(9, batch, true, {call})[0];
}

__global__ void bare_add(const float* x, const float* y, float* z) {
  z[threadIdx.x] = x[threadIdx.x] + y[threadIdx.x];
}

struct CallersAdd {
  __host__ __device__ static float op(float x, float y, float* /*params*/) { return x + y; }
};

void time_small_calls() {
  const View row = dense(DType::Float32, {32});
  const Arrays a({"", OpId::Add, row, row, row});
  const auto start = Clock::now();
  a.call_c();
  check(cudaDeviceSynchronize());
  std::printf("first call: %.1f ms\n", microseconds_since(start) / 1000);

  void* data[] = {a.x.data, a.y.data, a.z.data};
  void* arguments[] = {&data[kX], &data[kY], &data[kZ]};
  const std::array names{"bare launch", "dyad_cuda_exec", "executeCudaShaped"};
  const std::array<std::function<void()>, 3> calls{
      [&] { check(cudaLaunchKernel(bare_add, 1, 32, arguments, 0, stream())); }, [&] { a.call_c(); },
      [&] { a.call_legacy(); }};
  const auto on_host = in_turns(99, 100, false, calls);
  const auto in_all = in_turns(99, 500, true, calls);
  std::printf("\n| 32 floats | host, us | with the GPU, us |\n|---|---|---|\n");
  for (size_t i = 0; i < calls.size(); ++i)
    std::printf("| %s | %.2f | %.2f |\n", names[i], on_host[i], in_all[i]);
}

void time_batch() {
  const View row = dense(DType::Float32, {1000});
  const ShapeInfo info = row.shape_info();
  const std::vector<char> values = row.make_storage();
  std::vector<std::shared_ptr<char>> storage;
  const auto array = [&] { return storage.emplace_back(upload(values, values.size())).get(); };
  std::vector<dyad_operands> items(1000);
  for (dyad_operands& item : items) item = {array(), info.data(), array(), info.data(), array(), info.data()};
  const double each = microseconds(1, [&] {
    for (const dyad_operands& item : items)
      check_dyad(dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, item.x, info.data(), item.y, info.data(),
                                item.z, info.data(), nullptr, 0, nullptr));
  });
  const double batched = microseconds(10, [&] {
    check_dyad(dyad_cuda_exec_batch(DYAD_TRANSFORM, sd::pairwise::Add, items.data(),
                                    static_cast<int>(items.size()), nullptr, 0, nullptr));
  });
  std::printf("\n1000 adds of 1000 floats: one call each %.0f us, a batch %.0f us\n", each, batched);
}

constexpr int kBatch = 40;

// Returns CUB's bytes a microsecond.
double time_dense_adds(const Workload& add) {
  const Arrays a(add);
  const double cub = microseconds(kBatch, [&] {
    check(cub::DeviceTransform::Transform(cuda::std::make_tuple(a.x.floats(), a.y.floats()), a.z.floats(),
                                          add.z.extents[0] * add.z.extents[1], cuda::std::plus<>()));
  });
  dim3 dims;
  const double own = microseconds(kBatch, [&] {
    Floats::intermediateShaped<CallersAdd>(dims, nullptr, a.x.data, a.x.legacy_info(), a.y.data,
                                           a.y.legacy_info(), a.z.data, a.z.legacy_info(), nullptr);
  });
  std::printf("\nadd f32: CUB %.1f us (%.0f GB/s), a caller's OpType %.1f us\n", cub,
              add.bytes() / cub / 1000, own);
  return add.bytes() / cub;
}

}  // namespace

int main(int argc, char** argv) try {
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  const auto all = workloads(argc > 1 ? std::stoll(argv[1]) : 8192);
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("%s\n", device.name);
  time_small_calls();
  time_batch();
  const double rate = time_dense_adds(all.front());

  std::printf(
      "\n| workload | dyad_cuda_exec, us | %% of CUB's rate | executeCudaShaped, us | %% | its first call, "
      "us | %% "
      "|\n|---|---|---|---|---|---|---|\n");
  size_t next_copy = 1;
  for (const Workload& work : all) {
    if (argc > 2 && work.name.find(argv[2]) == std::string::npos) continue;
    const Arrays a(work);
    const double floor = work.bytes() / rate;
    const auto [c, legacy, first] =
        in_turns<3>(9, kBatch / 2, true,
                    {[&] { a.call_c(); }, [&] { a.call_legacy(); }, [&] { a.call_legacy(next_copy++); }});
    std::printf("| %s | %.1f | %.0f | %.1f | %.0f | %.1f | %.0f |\n", work.name.c_str(), c, 100 * floor / c,
                legacy, 100 * floor / legacy, first, 100 * floor / first);
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "dyad_gpu_bench: %s\n", error.what()));
  return 1;
}
