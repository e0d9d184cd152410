// Arrays that outlive their stream or their context, or go during a capture.
#include <cuda.h>
#include <dyad/dyad.h>

#include <dyad/dyad.hpp>
#include <future>
#include <optional>

#include "gpu/device.h"
#include "support/catch.h"

namespace dyad::test {
namespace {

using FloatArray = dyad::Array<float>;

constexpr int64_t kLength = 1 << 22;
constexpr uint64_t kBytes = kLength * sizeof(float);

// Counts the bytes that Dyad's pool has handed out since the test began.
class Usage {
 public:
  Usage() {
    require_cuda(cudaDeviceSynchronize());
    require_ok(dyad_cuda_trim_memory());
    at_start_ = pool_bytes(pool, cudaMemPoolAttrUsedMemCurrent);
  }

  // Waits for the GPU, so that queued frees have happened.
  [[nodiscard]] uint64_t used() const {
    require_cuda(cudaDeviceSynchronize());
    return pool_bytes(pool, cudaMemPoolAttrUsedMemCurrent) - at_start_;
  }

  cudaMemPool_t pool = pool_of(FloatArray::empty({1}, Device::gpu()).data());

 private:
  uint64_t at_start_;
};

// A new context that is current while it lives.
class OwnContext {
 public:
  OwnContext() {
    const auto create =
        reinterpret_cast<CUresult (*)(CUcontext*, unsigned, CUdevice)>(driver_symbol("cuCtxCreate_v2"));
    REQUIRE(create(&context_, 0, 0) == CUDA_SUCCESS);
  }
  OwnContext(const OwnContext&) = delete;
  OwnContext& operator=(const OwnContext&) = delete;
  ~OwnContext() { DYAD_DRIVER(cuCtxDestroy_v2)(context_); }

 private:
  CUcontext context_ = nullptr;
};

// Each kind of stream that can be captured.
void for_each_stream(const std::function<void(Device)>& check) {
  check(Device::gpu(Stream().get()));
  check(dyad::Stream().device());
  check(Device::gpu(cudaStreamPerThread));
}

TEST_CASE_METHOD(Usage, "an array that is dropped during a capture is freed later", "[lifetimes][graph]") {
  for_each_stream([&](Device gpu) {
    const auto x = FloatArray::full({4}, 1, gpu);
    std::optional old = FloatArray::empty({kLength}, gpu);
    Graph graph(gpu.stream(), [&] {
      old.reset();
      dyad::add(x + 1, x, x);  // The temporary belongs to the graph, which must free it to run twice.
    });
    CHECK(graph.run() == DYAD_OK);
    CHECK(graph.run() == DYAD_OK);
    CHECK(x.to_vector()[0] == 7);
    if (gpu.stream() == cudaStreamPerThread) require_ok(dyad_cuda_trim_memory());
    gpu.synchronize();
    CHECK(used() < kBytes);
  });
}

TEST_CASE_METHOD(Usage, "an array of the legacy stream may be dropped while a blocking stream is captured",
                 "[lifetimes][graph]") {
  const DeviceBytes byte = allocate(1);
  std::optional old = FloatArray::empty({kLength}, Device::gpu());
  CHECK_NOTHROW(Graph(cudaStreamPerThread, [&] {
    require_cuda(cudaMemsetAsync(byte.get(), 0, 1, cudaStreamPerThread));
    old.reset();
  }));
  Device::gpu().synchronize();
  CHECK(used() == 0);
}

TEST_CASE_METHOD(Usage, "arrays on a caller's stream reuse the memory of dropped arrays", "[lifetimes]") {
  const Stream stream;
  for (int i = 0; i < 10; ++i) static_cast<void>(FloatArray::empty({kLength}, Device::gpu(stream.get())));
  CHECK(used() <= kBytes);
  require_ok(dyad_cuda_synchronize(stream.get()));
  CHECK(used() == 0);
}

TEST_CASE_METHOD(Usage, "an array may outlive its stream, and lasts until that stream's work is done",
                 "[lifetimes]") {
  const DeviceBytes copy = allocate(kBytes);
  std::optional<FloatArray> array;
  {
    const Stream stream;
    array = FloatArray::full({kLength}, 5, Device::gpu(stream.get()));
    delay(stream.get());
    require_cuda(cudaMemcpyAsync(copy.get(), array->data(), kBytes, cudaMemcpyDefault, stream.get()));
  }
  const Stream successor;  // CUDA may give it the same handle.
  array.reset();
  CHECK(FloatArray::full({kLength}, 100, Device::gpu(successor.get())).to_vector()[0] == 100);
  require_ok(dyad_cuda_trim_memory());
  CHECK(used() == 0);
  CHECK(download<float>(copy.get(), 1)[0] == 5);
}

TEST_CASE_METHOD(Usage, "the arrays of streams that are gone do not pile up", "[lifetimes][large]") {
  const uint64_t limit = pool_bytes(pool, cudaMemPoolAttrReleaseThreshold);
  const auto length = static_cast<int64_t>(limit / 4 / sizeof(float));
  for (int i = 0; i < 12; ++i) {
    static_cast<void>(FloatArray::empty({length}, Device::gpu(Stream().get())));
    CHECK(used() < limit + limit / 2);
  }
  require_ok(dyad_cuda_trim_memory());
}

TEST_CASE_METHOD(Usage, "a destroyed context leaves no pool and no array behind", "[lifetimes][contexts]") {
  for (int round = 0; round < 3; ++round) {
    std::vector<FloatArray> survivors;
    {
      const OwnContext context;
      const Stream stream;
      for (const Device gpu : {Device::gpu(), Device::gpu(stream.get())}) {
        CHECK(pool_of(FloatArray::full({kLength}, 1, gpu).data()) == pool);
        survivors.push_back(FloatArray::empty({kLength}, gpu));
      }
      survivors.push_back(FloatArray::empty({kLength}, dyad::Stream().device()));
      static_cast<void>(FloatArray::empty({kLength}, Device::gpu(stream.get())));
      require_cuda(cudaDeviceSynchronize());
    }
    survivors.clear();
    CHECK(used() <= kBytes);  // The array that was dropped last waits for the next context, or a trim.
  }
  require_ok(dyad_cuda_trim_memory());
  CHECK(used() == 0);
}

TEST_CASE_METHOD(Usage, "an array is freed in its own context, whichever is current",
                 "[lifetimes][contexts]") {
  std::optional first = FloatArray::empty({kLength}, Device::gpu());
  std::optional second = FloatArray::empty({kLength}, dyad::Stream().device());
  const auto context_after_drop = [](std::optional<FloatArray>& array) {
    array.reset();
    CUcontext context = nullptr;
    DYAD_DRIVER(cuCtxGetCurrent)(&context);
    return context;
  };
  CHECK(std::async(std::launch::async, [&] { return context_after_drop(first); }).get() == nullptr);
  {
    const OwnContext context;
    CUcontext before = nullptr;
    DYAD_DRIVER(cuCtxGetCurrent)(&before);
    CHECK(context_after_drop(second) == before);
  }
  CHECK(used() == 0);
}

// This is hidden, since it must have its process to itself.
TEST_CASE_METHOD(Usage, "arrays and streams may outlive cudaDeviceReset", "[.][reset]") {
  {
    const dyad::Stream stream;
    const auto first = FloatArray::full({kLength}, 1, stream.device());
    const auto second = FloatArray::full({kLength}, 1, Device::gpu());
    require_cuda(cudaDeviceSynchronize());
    require_cuda(cudaDeviceReset());
  }
  CHECK(used() == 0);
  const auto fresh = FloatArray::full({kLength}, 1, Device::gpu()) + 1;
  CHECK(fresh.to_vector()[0] == 2);
  CHECK(pool_of(fresh.data()) == pool);
}

}  // namespace
}  // namespace dyad::test
