#include <cuda_runtime.h>

#include "cuda/faults.h"
#include "cuda/runtime.h"

namespace dyad::detail::gpu {
namespace {

// It is declared as words, since a device variable cannot have a constructor.
__device__ unsigned long long log_words[sizeof(FaultLog) / sizeof(unsigned long long)];

}  // namespace

FaultLog* fault_log(Context& context) {
  return context.made_once(context.log, [](FaultLog** log) {
    const RelaxedCapture relaxed;
    require_success(cudaGetSymbolAddress(reinterpret_cast<void**>(log), log_words), "find Dyad's error log");
  });
}

}  // namespace dyad::detail::gpu
