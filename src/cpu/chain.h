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

// One link of a chain. It may load the value a, then change it, and then store it. Choosing a link's code
// costs more than running it, so each does as much as it can.
struct Link {
  enum class Change : uint8_t {
    None,
    Compute,         // a = arithmetic(a, b)
    ComputeOnA,      // a = arithmetic(a, a)
    RoundToFloat16,  // a = the nearest value of this type
    RoundToBFloat16,
  };
  static constexpr uint8_t kNowhere = 255;

  DType loaded = DType::None;  // This is the type of `from`.
  Change change = Change::None;
  Arithmetic arithmetic = Arithmetic::None;
  uint8_t from = kNowhere, b = kNowhere, to = kNowhere;  // These number the block's values.
  const Params* params = nullptr;
};

// A link's values in the current block. Those that it does not use are not set.
struct LinkOperands {
  Elements from, b, to;
};

// `count` is a multiple of kChainGroup.
using ChainKernel = void (*)(const Link* links, const LinkOperands* operands, size_t link_count,
                             size_t count);

// z = x where the bool condition is set, and otherwise y.
using SelectKernel = void (*)(Elements condition, Elements x, Elements y, void* z, size_t count);

}  // namespace dyad::detail::cpu
