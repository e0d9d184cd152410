// Table lookups for NEON, which has no gather.
#pragma once

#include "cpu/kernels/vector.h"

#if HWY_ARCH_ARM_A64
namespace dyad::detail::cpu::DYAD_TARGET {

template <class T, class Index, size_t N>
DYAD_INLINE Vector<T, N> lookup(const T (&table)[32], Vector<Index, N> index) {
  Index indices[N];
  T found[N];
  (index & 31).store(indices);
  DYAD_UNROLL
  for (size_t i = 0; i < N; ++i) found[i] = table[indices[i]];
  return Vector<T, N>::load(found);
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
#endif
