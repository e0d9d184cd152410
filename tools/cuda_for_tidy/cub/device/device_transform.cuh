// What the benchmark uses of CUB, declared for clang-tidy; see ../../device.h.
#pragma once

#include <functional>
#include <tuple>

namespace cuda {
namespace std = ::std;
}

namespace cub {
struct DeviceTransform {
  static cudaError_t Transform(auto inputs, auto output, auto count, auto op) { return cudaSuccess; }
};
}  // namespace cub
