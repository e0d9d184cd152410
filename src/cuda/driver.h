// Reaches the functions that only CUDA's driver has. Linking to the driver would keep the library from
// loading without one, so the runtime looks them up.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "cuda/runtime.h"

namespace dyad::detail::gpu {

template <class Function>
void look_up(const char* name, Function& function) {
  constexpr unsigned kVersion = 12000;  // of the function's signature
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, reinterpret_cast<void**>(&function),
                                                              kVersion, cudaEnableDefault, nullptr);
  require_success(status == cudaSuccess && function == nullptr ? cudaErrorInsufficientDriver : status,
                  "reach the driver");
}

}  // namespace dyad::detail::gpu
