#pragma once

#include <loops/plan/task.h>
#include <ops/traits.h>

namespace dyad::detail {

// A step's op gives its compute type, except that a bool op and a coarse form give the step's own type at
// once.
DYAD_INLINE DType result_of_kernel(const Step& step) {
  switch (step.kernel) {
#define DYAD_ROW(id, name, ...)                                                                \
  case OpId::name:                                                                             \
    return kOp<OpId::name>.family == Family::Bool ||                                           \
                   (kHasForm<OpId::name, kCoarse> && wants_coarse(step.compute, step.types.z)) \
               ? step.types.z                                                                  \
               : step.compute;
    DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
    default: DYAD_UNREACHABLE();
  }
}

}  // namespace dyad::detail
