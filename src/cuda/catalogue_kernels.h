// The compiled kernels. Each type's are a module of their own, which builds in parallel with the others
// and loads on first use.
#pragma once

#include <loops/cuda/job.h>

namespace dyad::detail::gpu {

// kType is a float or an unsigned integer. `converts` says that an operand has another type.
template <DType kType>
const GpuKernels& catalogue_kernels(OpId op, bool converts);

}  // namespace dyad::detail::gpu
