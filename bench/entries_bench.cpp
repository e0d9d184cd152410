// Times other ways into the engine against dyad_exec or dyad_cuda_exec on the same arrays: the scalar and
// broadcast classes, and a prepared formula. On the CPU it uses one thread, as the classes' ranges do.
//   dyad_entries_bench [cuda]
#include <fmt/format.h>
#include <loops/broadcasting.h>
#include <loops/scalar.h>

#include <algorithm>
#include <chrono>
#include <dyad/dyad.hpp>

#if DYAD_HAS_CUDA
#include <vector_types.h>
#else
struct dim3 {};
#endif

namespace {

using dyad::Array;
using dyad::Device;
using dyad::Shape;
using sd::LongType;
using Broadcast = functions::broadcast::Broadcast<float, float, float>;
using Scalar = functions::scalar::ScalarTransform<float, float, float>;

void check(int status) {
  if (status != DYAD_OK) throw std::runtime_error(dyad_last_error());
}

const LongType* info_of(const dyad::View<float>& view) {
  return reinterpret_cast<const LongType*>(view.shape_info());
}

// The two take turns, and each figure is the median of nine.
void compare(const std::string& name, Device device, int calls, auto yardstick, auto other) {
  const auto seconds = [&](auto call) {
    call();
    device.synchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) call();
    device.synchronize();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
  };
  std::array<double, 9> first{};
  std::array<double, 9> second{};
  for (size_t i = 0; i < first.size(); ++i) {
    first[i] = seconds(yardstick);
    second[i] = seconds(other);
  }
  std::ranges::sort(first);
  std::ranges::sort(second);
  fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} |\n", name, first[4] * 1e6, second[4] * 1e6,
             second[4] / first[4]);
}

auto plain_call(int op_num, const dyad::View<float>& x, const dyad::View<float>& y,
                const dyad::View<float>& z) {
  return [=] {
    const auto call = [&](auto exec, auto... stream) {
      check(exec(DYAD_TRANSFORM, op_num, x.data(), x.shape_info(), y.data(), y.shape_info(), z.data(),
                 z.shape_info(), nullptr, 0, stream...));
    };
    if (z.device().is_gpu()) return call(dyad_cuda_exec, nullptr);
    call(dyad_exec);
  };
}

// Lists where each TAD along this axis starts, as libnd4j does.
Array<LongType> offsets_for(const dyad::View<float>& x, int axis) {
  const auto offsets = Array<LongType>::empty({x.size() / x.shape()[axis]});
  const int64_t stride = x.strides()[axis];
  for (int64_t i = 0; i < offsets.size(); ++i)
    offsets.data()[i] = i / stride * stride * x.shape()[axis] + i % stride;
  return offsets.to(x.device());
}

void time_broadcast(const std::string& name, const Shape& shape, int axis, Device device) {
  const auto x = Array<float>::full(shape, 2, device);
  const auto z = Array<float>::empty(shape, device);
  Shape along(shape.size(), 1);
  along[axis] = shape[axis];
  const auto y = Array<float>::full(along, 3, device);
  const auto tad = Array<LongType>::of({1, shape[axis], x.strides()[axis], 0, 0, 'c'}).to(device);
  const auto offsets = offsets_for(x, axis);
  for (const bool has_buffers : {false, true}) {
    const LongType* tad_info = has_buffers ? tad.data() : nullptr;
    compare(name + (has_buffers ? ", by TAD buffers" : ", by axes"), device, 20,
            plain_call(DYAD_OP_ADD, x, y, z), [&] {
              if (device.is_gpu()) {
                return Broadcast::execBroadcast(dim3(), nullptr, sd::broadcast::Add, x.data(), info_of(x),
                                                y.data(), info_of(y), z.data(), info_of(z), &axis, 1,
                                                tad_info, offsets.data(), nullptr, nullptr);
              }
              Broadcast::exec(sd::broadcast::Add, x.data(), info_of(x), y.data(), info_of(y), z.data(),
                              info_of(z), &axis, 1, tad_info, offsets.data(), nullptr, nullptr,
                              sd::LoopKind::COMMON, 0, offsets.size());
            });
  }
}

void time_power(Device device) {
  const auto x = Array<float>::full({1 << 24}, 2, device);
  const auto z = Array<float>::empty(x.shape(), device);
  const auto y = Array<float>::full({}, 1.7F, device);
  compare("pow by a number", device, 20, plain_call(DYAD_OP_POW, x, y, z), [&] {
    dim3 dims{};
    if (device.is_gpu())
      return Scalar::executeCudaShaped(dims, nullptr, sd::scalar::Pow, x.data(), nullptr, info_of(x),
                                       z.data(), nullptr, info_of(z), y.data(), nullptr);
    Scalar::transform(sd::scalar::Pow, x.data(), info_of(x), z.data(), info_of(z), y.data(), nullptr, 0,
                      x.size());
  });
}

void time_prepared(Device device) {
  const auto x = Array<float>::full({32}, 2, device);
  const auto y = Array<float>::full({32}, 3, device);
  const auto z = Array<float>::empty({32}, device);
  const int64_t* const inputs[] = {x.shape_info(), y.shape_info()};
  const auto step = [](int op_num, int a, int b) {
    return dyad_formula_step{DYAD_TRANSFORM, op_num, {a, b, 0}, nullptr, 0, 0};
  };
  const dyad_formula_step steps[] = {step(DYAD_OP_MULTIPLY, 0, 1), step(DYAD_OP_ADD, 2, 0),
                                     step(DYAD_OP_SUBTRACT, 3, 1)};
  const dyad_output output{4, z.shape_info()};
  dyad_prepared* prepared = nullptr;
  check(dyad_prepare(inputs, 2, steps, 3, &output, 1, &prepared));
  const void* const data[] = {x.data(), y.data(), z.data()};
  const int calls = device.is_gpu() ? 1000 : 200'000;
  compare("three steps on 32 floats, by dyad_run", device, calls, plain_call(DYAD_OP_ADD, x, y, z), [&] {
    check(device.is_gpu() ? dyad_cuda_run(prepared, data, nullptr) : dyad_run(prepared, data));
  });
  dyad_release(prepared);
  const auto fused = dyad::fuse<float, float>([](auto a, auto b) { return a * b + a - b; });
  compare("the same, by dyad::fuse", device, calls, plain_call(DYAD_OP_ADD, x, y, z),
          [&] { fused(x, y, z); });
}

}  // namespace

int main(int argc, char** argv) try {
  const Device device = argc > 1 && std::string_view(argv[1]) == "cuda" ? Device::gpu() : Device::cpu();
  dyad_set_threads(1);
  fmt::print("| call | one plain call, us | this, us | ratio |\n|---|---|---|---|\n");
  time_broadcast("a row", {4096, 4096}, 1, device);
  time_broadcast("a column", {4096, 4096}, 0, device);
  time_broadcast("a channel", {64, 64, 64, 64}, 1, device);
  time_power(device);
  time_prepared(device);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "dyad_entries_bench: %s\n", error.what()));
  return 1;
}
