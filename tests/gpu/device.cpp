#include "gpu/device.h"

#include <cuda.h>
#include <dlfcn.h>
#include <dyad/dyad.h>

#include <thread>

#include "cuda/tuning.h"
#include "support/legacy_classes.h"

extern const bool tests_need_a_gpu = true;
void dyad::test::run_on_tested_device(const Job& job) { run_on_gpu(job); }

namespace dyad::test {
namespace {

// Making a stream and three blocks costs more than a small job, above all under compute-sanitizer.
class Spares {
 public:
  // Never destroyed, since CUDA may shut down first.
  static Spares& get() {
    static auto* const spares = new Spares;
    return *spares;
  }

  // A block serves again only at its exact size, so memcheck still sees a step past its end.
  DeviceBytes block(size_t count) {
    for (const auto& [size, bytes] : recent_) {
      if (size == count && bytes.use_count() == 1) return bytes;
    }
    return (recent_[made_++ % recent_.size()] = {count, allocate(count)}).second;
  }

  Stream stream;

 private:
  std::array<std::pair<size_t, DeviceBytes>, 16> recent_;
  size_t made_ = 0;
};

}  // namespace

void require_cuda(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

DeviceBytes allocate(size_t count) {
  void* data = nullptr;
  require_cuda(cudaMalloc(&data, count));
  return {static_cast<char*>(data), cudaFree};
}

DeviceBytes upload(const void* bytes, size_t count) {
  if (count == 0) return nullptr;
  DeviceBytes device = Spares::get().block(count);
  require_cuda(cudaMemcpy(device.get(), bytes, count, cudaMemcpyHostToDevice));
  require_cuda(cudaStreamSynchronize(nullptr));  // a copy from pageable memory may return before it lands
  return device;
}

void* driver_symbol(const char* name) { return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name); }

cudaMemPool_t pool_of(const void* data) {
  cudaMemPool_t pool = nullptr;
  require_cuda(static_cast<cudaError_t>(DYAD_DRIVER(cuPointerGetAttribute)(
      static_cast<void*>(&pool), CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, reinterpret_cast<CUdeviceptr>(data))));
  return pool;
}

uint64_t pool_bytes(cudaMemPool_t pool, cudaMemPoolAttr figure) {
  uint64_t bytes = 0;
  require_cuda(cudaMemPoolGetAttribute(pool, figure, &bytes));
  return bytes;
}

void delay(cudaStream_t stream) {
  const auto sleep = [](void* /*unused*/) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); };
  require_cuda(cudaLaunchHostFunc(stream, sleep, nullptr));
}

Mirror::Mirror(const std::vector<View>& views) {
  for (const View& view : views) {
    if (!copies_.contains(view.storage.get())) copies_[view.storage.get()] = upload(*view.storage);
  }
}

char* Mirror::data(const View& view) const {
  return copies_.at(view.storage.get()).get() + view.offset * size_of(view.type);
}

void Mirror::finish(cudaStream_t stream) const {
  const int status = dyad_cuda_synchronize(stream);
  for (const auto& [storage, copy] : copies_)
    require_cuda(cudaMemcpy(storage->data(), copy.get(), storage->size(), cudaMemcpyDeviceToHost));
  require_ok(status);
}

void run_on_gpu(const Job& job) {
  const Mirror mirror(job);
  const Stream& stream = Spares::get().stream;
  require_ok(dyad_cuda_exec(job.family(), job.op_num(), mirror.data(job.x), job.x.shape_info().data(),
                            mirror.data(job.y), job.y.shape_info().data(), mirror.data(job.z),
                            job.z.shape_info().data(), job.extras.data(), static_cast<int>(job.extras.size()),
                            stream.get()));
  mirror.finish(stream.get());
}

void* upload_unseen(std::span<const std::byte> list) {
  constexpr size_t kPlaces = 16 * gpu::kRememberedLists;  // Not every list reaches the host's memory of them.
  static auto* const places = new DeviceBytes(allocate(kPlaces * sizeof(ShapeInfo)));
  static size_t used = 0;
  if (list.empty()) return nullptr;
  char* const place = places->get() + used++ % kPlaces * sizeof(ShapeInfo);
  require_cuda(cudaMemcpy(place, list.data(), list.size(), cudaMemcpyHostToDevice));
  require_cuda(cudaStreamSynchronize(nullptr));
  return place;
}

void run_with_guess(Guess guess, const Job& job, cudaStream_t stream, const Launcher& launch) {
  const std::array infos{job.x.shape_info(), job.y.shape_info(), job.z.shape_info()};
  const LongType* on_device[kOperandCount];
  for (int i = 0; i < kOperandCount; ++i) {
    const ShapeInfo single = make_shape_info(std::array{job.x.type, job.y.type, job.z.type}[i], Shape{});
    on_device[i] =
        static_cast<LongType*>(upload_unseen(as_bytes(std::span(guess == Guess::Wrong ? single : infos[i]))));
  }
  void* const extras = upload_unseen(as_bytes(std::span(*legacy_extras(job).storage)));
  if (guess != Guess::None) {
    const Mirror scratch(job);
    for (int call = 0; call < 2; ++call) launch(scratch, on_device, extras);
    require_ok(dyad_cuda_synchronize(stream));
  }
  for (int i = 0; guess == Guess::Wrong && i < kOperandCount; ++i)
    require_cuda(cudaMemcpyAsync(const_cast<LongType*>(on_device[i]), &infos[i], sizeof infos[i],
                                 cudaMemcpyDefault, stream));
  const Mirror mirror(job);
  launch(mirror, on_device, extras);
  mirror.finish(stream);
}

Engine legacy_on_gpu(unsigned resident, Guess guess) {
  return [=](const Job& job) {
    const std::array infos{job.x.shape_info(), job.y.shape_info(), job.z.shape_info()};
    const View extras = legacy_extras(job);
    Stream& stream = Spares::get().stream;
    run_with_guess(guess, job, stream.get(),
                   [&](const Mirror& mirror, const LongType* const* on_device, void* device_extras) {
                     const auto info = [&](size_t i) {
                       return (resident >> i & 1) != 0 ? on_device[i] : words(infos[i]);
                     };
                     dim3 useless_hint(1, 1, 0);
                     legacy_class_for(job).cuda(useless_hint, stream.address(), job.op_num(),
                                                mirror.data(job.x), info(kX), mirror.data(job.y), info(kY),
                                                mirror.data(job.z), info(kZ),
                                                (resident & 8) != 0 ? device_extras : extras.data());
                   });
  };
}

void run_in_tiles(const Job& job) {
  Job padded = job;
  padded.z.extents.insert(padded.z.extents.begin(), 9, 1);
  padded.z.strides.insert(padded.z.strides.begin(), 9, 1);
  legacy_on_gpu(kAllResident)(padded);
}

}  // namespace dyad::test
