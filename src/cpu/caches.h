// The sizes of this machine's caches, which decide when to prefetch and when to bypass them.
#pragma once

#include <ops/attributes.h>

namespace dyad::detail::cpu {

// Whether each thread's share of operands of so many bytes is past its L2, within which prefetching only
// costs.
bool is_worth_prefetching(double bytes);

// Whether operands of so many bytes push z out of every cache before it is next read, so it should bypass
// them.
bool is_worth_streaming(double bytes);

}  // namespace dyad::detail::cpu
