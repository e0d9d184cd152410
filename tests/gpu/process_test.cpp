// Dyad beside the rest of its process: other threads, their captures, and the GPU's memory.
#include <cuda.h>
#include <dyad/dyad.h>

#include <dyad/dyad.hpp>
#include <future>
#include <optional>
#include <thread>

#include "gpu/device.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

using FloatArray = dyad::Array<float>;

// Holds a stream up while it lives, or for some seconds if its thread comes to wait for that stream.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    const auto wait = [](void* opening) {
      static_cast<std::future<void>*>(opening)->wait_for(std::chrono::seconds(5));
    };
    require_cuda(cudaLaunchHostFunc(stream, wait, &opening_));
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    opened_.set_value();
    cudaStreamSynchronize(stream_);
  }

 private:
  cudaStream_t stream_;
  std::promise<void> opened_;
  std::future<void> opening_ = opened_.get_future();
};

template <class Work>
auto on_new_thread(Work work) {
  return std::async(std::launch::async, work).get();
}

TEST_CASE("an array on cudaStreamPerThread is read and written in order on other threads", "[threads]") {
  const Device gpu = Device::gpu(cudaStreamPerThread);
  const auto x = FloatArray::full({1000}, 1, gpu);
  const auto z = x + x;
  CHECK(z.device() == gpu);

  delay(cudaStreamPerThread);
  z += x;
  CHECK(on_new_thread([&] { return z.to_vector()[0]; }) == 3);

  std::promise<void> queued;
  std::promise<void> read;
  // This thread stays alive, since its end would wait for its stream.
  std::jthread writer([&] {
    delay(cudaStreamPerThread);
    dyad::add(z, x, z);
    queued.set_value();
    read.get_future().wait();
  });
  queued.get_future().wait();
  CHECK((z + x).to_vector()[0] == 5);
  read.set_value();
}

TEST_CASE("an array on cudaStreamPerThread outlasts its readers, whichever thread drops it", "[threads]") {
  const Device gpu = Device::gpu(cudaStreamPerThread);
  std::optional input = FloatArray::full({1 << 20}, 5, gpu);
  const auto z = *input + 1;
  delay(cudaStreamPerThread);
  dyad::add(*input, *input, z);
  on_new_thread([&] {
    input.reset();
    return FloatArray::full({1 << 20}, 100, gpu).to_vector();
  });
  CHECK(z.to_vector()[0] == 10);
}

TEST_CASE("no call ruins another thread's capture", "[threads][graph]") {
  require_ok(dyad_cuda_trim_memory());  // Earlier tests have left arrays of streams that are gone.
  const Stream capturing;
  const Stream own;
  const Device gpu = Device::gpu(own.get());
  std::optional old = FloatArray::full({1000}, 1, gpu);
  const DeviceBytes bytes = upload(std::vector<float>(9, 1));
  const ShapeInfo eight = make_shape_info(DType::Float32, Shape{8});
  const std::function<void()> calls[] = {
      [&] { static_cast<void>(*old + 1); },
      [&] { static_cast<void>(old->to_vector()); },
      [&] { old.reset(); },
      [&] {
        require_ok(dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, bytes.get(), eight.data(), bytes.get(),
                                  eight.data(), bytes.get() + sizeof(float), eight.data(), nullptr, 0,
                                  own.get()));
      },
      [&] { require_ok(dyad_cuda_synchronize(own.get())); },
      [] { static_cast<void>(FloatArray::full({8}, 1, dyad::Stream().device())); },
      [] { require_ok(dyad_cuda_trim_memory()); }};
  for (const auto& call : calls) {
    CAPTURE(&call - calls);
    CHECK_NOTHROW(Graph(capturing.get(), [&] {
      require_cuda(cudaMemsetAsync(bytes.get(), 0, 1, capturing.get()));
      on_new_thread(call);
    }));
  }
}

TEST_CASE("the memory of a dropped array is kept for the next, until it is trimmed") {
  auto* const pool = pool_of(FloatArray::empty({1 << 24}, Device::gpu()).data());
  const auto reserved_bytes = [&] { return pool_bytes(pool, cudaMemPoolAttrReservedMemCurrent); };
  require_cuda(cudaDeviceSynchronize());
  CHECK(reserved_bytes() >= sizeof(float) << 24);
  require_ok(dyad_cuda_trim_memory());
  CHECK(reserved_bytes() == 0);

  cudaMemPool_t callers_pool = nullptr;
  require_cuda(cudaDeviceGetDefaultMemPool(&callers_pool, 0));
  CHECK(pool != callers_pool);
}

TEST_CASE("formulas get generated kernels") { CHECK(std::string(dyad_cuda_formula_mode()) == "generated"); }

// This is hidden, since no formula after it would get a generated kernel.
TEST_CASE("once the kernels are loaded, no first call waits for another stream", "[.][loaded]") {
  const DeviceBytes zeros = upload(std::vector<double>(8));
  const Stream own;
  CHECK_NOTHROW(Graph(own.get(), [&] {  // Loading leaves another thread's capture alone.
    require_cuda(cudaMemsetAsync(zeros.get(), 0, 1, own.get()));
    on_new_thread([] { require_ok(dyad_cuda_load_kernels()); });
  }));
  const Stream busy;
  Gate gate(busy.get());
  for (const DType type : all_types()) {
    const ShapeInfo info = make_shape_info(type, Shape{8});
    const dyad_input input{zeros.get(), info.data()};
    const dyad_step step{DYAD_TRANSFORM, sd::pairwise::Add, 0, 0, nullptr, 0, 0};
    require_ok(dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, zeros.get(), info.data(), zeros.get(),
                              info.data(), zeros.get(), info.data(), nullptr, 0, own.get()));
    require_ok(dyad_cuda_exec_fused(&input, 1, &step, 1, zeros.get(), info.data(), own.get()));
  }
  CHECK(cudaStreamQuery(busy.get()) == cudaErrorNotReady);
}

TEST_CASE("a call on a numbered GPU leaves its thread bound to what it was", "[threads]") {
  const auto get_current = DYAD_DRIVER(cuCtxGetCurrent);
  const auto context_after_call = [&] {
    const float sum = (FloatArray::full({4}, 1, Device::gpu(nullptr, 0)) + 1).to_vector()[0];
    CUcontext context = nullptr;
    get_current(&context);
    return std::pair{sum, context};
  };
  CUcontext own = nullptr;
  get_current(&own);
  CHECK(context_after_call() == std::pair{2.0F, own});
  CHECK(on_new_thread(context_after_call) == std::pair{2.0F, CUcontext{}});
}

TEST_CASE("one element in pinned memory is read in the stream's order") {
  float* pinned = nullptr;
  require_cuda(cudaMallocHost(reinterpret_cast<void**>(&pinned), sizeof(float)));
  const std::unique_ptr<float, decltype(&cudaFreeHost)> owner(pinned, cudaFreeHost);
  *pinned = 1;
  const DeviceBytes seven = upload(std::array{7.0F});
  const ShapeInfo one = make_shape_info(DType::Float32, Shape{});
  const Stream stream;
  delay(stream.get());
  require_cuda(cudaMemcpyAsync(pinned, seven.get(), sizeof(float), cudaMemcpyDefault, stream.get()));
  require_ok(dyad_cuda_exec(DYAD_TRANSFORM, sd::pairwise::Add, seven.get(), one.data(), pinned, one.data(),
                            seven.get(), one.data(), nullptr, 0, stream.get()));
  require_ok(dyad_cuda_synchronize(stream.get()));
  CHECK(download<float>(seven.get(), 1)[0] == 14);
}

}  // namespace
}  // namespace dyad::test
