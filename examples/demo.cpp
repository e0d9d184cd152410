// Runs Pow, Divide, ReverseDivide and Ldexp by opNum, shows a few results, and times a large array.
#include <dyad/dyad.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <loops/legacy_ops.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <memory>
#include <vector>

#if DYAD_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace {

using Floats = std::vector<float>;

struct Demo {
  const char* name;
  int op_num;
  float (*plain)(float, float);
};

constexpr std::array<Demo, 4> kDemos{{
    {"Pow", sd::pairwise::Pow, [](float x, float y) { return std::pow(x, y); }},
    {"Divide", sd::pairwise::Divide, [](float x, float y) { return x / y; }},
    {"ReverseDivide", sd::pairwise::ReverseDivide, [](float x, float y) { return y / x; }},
    {"Ldexp", sd::pairwise::Ldexp, [](float x, float y) { return std::ldexp(x, static_cast<int>(y)); }},
}};

void require_ok(int status) {
  if (status != DYAD_OK) throw std::runtime_error(dyad_last_error());
}

std::array<int64_t, 6> shape_of(const Floats& array) { return {1, std::ssize(array), 1, 1 << 13, 1, 'c'}; }

void on_cpu(const Demo& demo, const Floats& x, const Floats& y, Floats& z) {
  const auto shape = shape_of(z);
  require_ok(dyad_exec(DYAD_TRANSFORM, demo.op_num, x.data(), shape.data(), y.data(), shape.data(), z.data(),
                       shape.data(), nullptr, 0));
}

// The best of a few runs.
template <class Work>
double milliseconds(Work work) {
  double best = INFINITY;
  for (int run = 0; run < 4; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(
        best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

#if DYAD_HAS_CUDA
std::shared_ptr<void> to_gpu(const Floats& array) {
  void* data = nullptr;
  const size_t bytes = array.size() * sizeof(float);
  if (cudaMalloc(&data, bytes) != cudaSuccess ||
      cudaMemcpy(data, array.data(), bytes, cudaMemcpyHostToDevice) != cudaSuccess) {
    throw std::runtime_error("cannot copy an array to the GPU");
  }
  return {data, cudaFree};
}

void time_on_gpu(const Demo& demo, const Floats& x, const Floats& y, const Floats& cpu_result) {
  Floats z(x.size());
  const std::array data{to_gpu(x), to_gpu(y), to_gpu(z)};
  const auto shape = shape_of(z);
  const double time = milliseconds([&] {
    require_ok(dyad_cuda_exec(DYAD_TRANSFORM, demo.op_num, data[0].get(), shape.data(), data[1].get(),
                              shape.data(), data[2].get(), shape.data(), nullptr, 0, nullptr));
    require_ok(dyad_cuda_synchronize(nullptr));
  });
  cudaMemcpy(z.data(), data[2].get(), z.size() * sizeof(float), cudaMemcpyDeviceToHost);
  fmt::print("   GPU {:6.3f} ms, {} the CPU's results", time, z == cpu_result ? "with" : "NOT");
}
#endif

void show_results() {
  const Floats x{2, 9, -8, 0.5, 1e-40F};
  const Floats y{10, 0.5, 3, -2, 140};
  Floats z(x.size());
  fmt::print("{:<14}{}\n{:<14}{}\n", "x", x, "y", y);
  for (const Demo& demo : kDemos) {
    on_cpu(demo, x, y, z);
    fmt::print("{:<14}{}\n", demo.name, z);
  }
}

void show_speed() {
  constexpr size_t kLength = 1 << 23;
  Floats x(kLength);
  Floats y(kLength);
  Floats z(kLength);
  for (size_t i = 0; i < kLength; ++i) {
    x[i] = 0.01F * static_cast<float>(1 + i % 9973);
    y[i] = 0.0061F * static_cast<float>(i % 997) - 3;
  }
  const bool has_gpu = dyad_cuda_synchronize(nullptr) == DYAD_OK;
  fmt::print("\n{} floats, {} on {} threads\n", kLength, dyad_cpu_target(), dyad_threads());
  for (const Demo& demo : kDemos) {
    const double plain =
        milliseconds([&] { std::transform(x.begin(), x.end(), y.begin(), z.begin(), demo.plain); });
    const double time = milliseconds([&] { on_cpu(demo, x, y, z); });
    fmt::print("{:<14}{:6.2f} ms, {:4.1f}x a plain loop", demo.name, time, plain / time);
#if DYAD_HAS_CUDA
    if (has_gpu) time_on_gpu(demo, x, y, z);
#endif
    fmt::print("\n");
  }
  if (!has_gpu) fmt::print("\nThe GPU was left out: {}\n", dyad_last_error());
}

}  // namespace

int main() try {
  show_results();
  show_speed();
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "dyad_demo: %s\n", error.what()));
  return 1;
}
