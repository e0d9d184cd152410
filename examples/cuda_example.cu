// The C++ interface on a stream, and the legacy one with a shape info on the device.
#include <loops/pairwise_transform.h>

#include <dyad/dyad.hpp>
#include <iostream>

struct Blend {
  __device__ static float op(float x, float y, float* params) { return x + params[0] * (y - x); }
};

void run(cudaStream_t stream) {
  const auto gpu = dyad::Device::gpu(stream);
  const auto x = dyad::Array<float>::of({2, 4, 9}).to(gpu);
  const auto y = dyad::Array<float>::of({3, -0.5, 0.5}).to(gpu);
  const auto z = 12 / dyad::pow(x, y);
  std::cout << z.to_string() << '\n';  // prints: [1.5, 24, 4]

  using Floats = functions::pairwise_transforms::PairWiseTransform<float, float, float>;
  const auto words = dyad::Array<sd::LongType>::of({1, 3, 1, 0, 1, 'c'}).to(gpu);
  const sd::LongType* info = words.data();
  dim3 dims;

  Floats::executeCudaShaped(dims, &stream, sd::pairwise::Pow, x.data(), info, y.data(), info, z.data(), info,
                            nullptr);
  if (dyad_cuda_synchronize(stream) != DYAD_OK) std::cerr << dyad_last_error() << '\n';

  std::cout << z.to_string() << '\n';  // prints: [8, 0.5, 3]

  const auto weight = dyad::Array<float>::full({}, 0.5, gpu);
  Floats::intermediateShaped<Blend>(dims, &stream, x.data(), info, y.data(), info, z.data(), info,
                                    weight.data());
  std::cout << z.to_string() << '\n';  // prints: [2.5, 1.75, 4.75]
}

void reuse_memory() {
  const dyad::Stream owned;
  const auto ones = dyad::Array<float>::full({1 << 20}, 1, owned.device());
  for (int i = 0; i < 100; ++i) dyad::add(ones, ones * 0, ones);  // The temporaries share memory.

  std::cout << ones.to_vector().back() << '\n';  // prints: 1
  dyad_cuda_trim_memory();
}

int main() try {
  constexpr int kNoGpu = 77;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreate(&stream) != cudaSuccess) return kNoGpu;
  if (dyad_cuda_load_kernels() != DYAD_OK) std::cerr << dyad_last_error() << '\n';
  run(stream);
  reuse_memory();
  return cudaStreamDestroy(stream);
} catch (const dyad::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
