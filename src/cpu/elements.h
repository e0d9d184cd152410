// What a fused call asks of an instruction set's code, beyond the kernels of single ops.
#pragma once

#include <ops/dtype.h>

namespace dyad::detail::cpu {

// A value's elements in the current block, or in some rows of one length.
struct Elements {
  char* data;
  int64_t pitch = 0;         // This many bytes lead from a row to the next.
  bool is_constant = false;  // A row has one element, which stands for all.
  bool streams = false;      // It is an output that should bypass the caches.
  int16_t lines_ahead = 0;   // An input is prefetched by this many cache lines.
};

// z = x where the bool condition is set, and otherwise y.
using SelectKernel = void (*)(Elements condition, Elements x, Elements y, void* z, size_t count);

}  // namespace dyad::detail::cpu
