// What a fused call asks of an instruction set's code, beyond the kernels of single ops.
#pragma once

#include "fusion/arithmetic.h"

namespace dyad::detail::cpu {

// A value's elements in the current block.
struct Elements {
  char* data;
  bool is_constant;     // There is one element, which stands for all.
  bool streams;         // It is an output that should bypass the caches, and is aligned for that.
  int16_t lines_ahead;  // An input is prefetched by this many cache lines.
};

// A chain is a run of cheap instructions on one float type. It takes a group of elements through all of them
// in registers, so that their arithmetic hides behind their memory traffic. A group has this many elements,
// or a divisor.
inline constexpr size_t kChainGroup = 128;

// One link of a chain, which changes the value a.
struct Link {
  enum class Code : uint8_t {
    Compute,      // a = arithmetic(a, b)
    ComputeOnA,   // a = arithmetic(a, a)
    Load,         // a = b
    LoadFloat16,  // a = b, which has this type
    LoadBFloat16,
    RoundToFloat16,  // a = the nearest value of this type
    RoundToBFloat16,
    Store,  // b = a
  };

  Code code;
  Arithmetic arithmetic;
  uint8_t place;  // This says which of the block's values b is.
  const Params* params;
};

// `operands` has the b of each link, and `count` is a multiple of kChainGroup.
using ChainKernel = void (*)(const Link* links, const Elements* operands, size_t link_count, size_t count);

// z = x where the bool condition is set, and otherwise y.
using SelectKernel = void (*)(Elements condition, Elements x, Elements y, void* z, size_t count);

}  // namespace dyad::detail::cpu
