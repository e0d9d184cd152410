// The compiled kernels. Each type's are a module of their own, which builds in parallel with the others
// and loads on first use.
#pragma once

#include <loops/cuda/job.h>

namespace dyad::detail::gpu {

// kType is a float or an unsigned integer.
template <DType kType>
const GpuKernels& catalogue_kernels();

// It returns a cudaError_t.
template <DType kType>
int load_catalogue_kernels();

}  // namespace dyad::detail::gpu
