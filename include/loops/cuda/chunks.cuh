// Copies 16 bytes of an input to shared memory. The copies are asynchronous where alignment allows, so the
// bytes in flight cost no registers.
#pragma once

#include <loops/cuda/tile.cuh>

namespace dyad::detail::gpu {

// L1 is skipped only on request: a broadcast operand that skipped it would queue at one line of L2.
template <unsigned kBytes, bool kSkipsL1 = false>
DYAD_DEVICE void copy_async(char* shared, const char* global) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<uint32_t>(__cvta_generic_to_shared(shared));
  if constexpr (kSkipsL1) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(global), "n"(kBytes) : "memory");
  }
#else
  store_chunk<kBytes>(shared, load_chunk<kBytes>(global));
#endif
}

DYAD_DEVICE void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

// 16 adjacent bytes from any address: the aligned chunks that hold them, shifted into place. So it reads up
// to 15 bytes on either side, which cannot fault, and which the operand's `end` keeps within its allocation.
DYAD_DEVICE uint4 load_shifted(const char* address) {
  const unsigned skew = skew_of(address, kChunkBytes);
  const uint4 low = in_global<uint4>(address - skew);
  const uint4 high = in_global<uint4>(address - skew + (skew == 0 ? 0 : kChunkBytes));
  uint32_t w[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
  for (int i = 0; i < 6; ++i) w[i] = (skew & 8) != 0 ? w[i + 2] : w[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) w[i] = (skew & 4) != 0 ? w[i + 1] : w[i];
  const auto at = [&](int i) { return __funnelshift_r(w[i], w[i + 1], 8 * skew); };
  return {at(0), at(1), at(2), at(3)};
}

// Whether load_shifted may read the bytes before `stop`.
DYAD_DEVICE bool is_clear_of_end(const char* stop, const Port& port) {
  return reinterpret_cast<uintptr_t>(stop) + kChunkBytes <= port.end;
}

// A chunk from the addresses that next() gives in turn.
template <class T, class Next>
DYAD_DEVICE void gather_chunk(char* to, Next next) {
  uint32_t w[4] = {};
#pragma unroll
  for (unsigned at = 0; at < kChunkBytes; at += sizeof(T)) {
    if constexpr (sizeof(T) >= 4) {
      copy_async<sizeof(T)>(to + at, next());
    } else {
      w[at / 4] += uint32_t{in_global<T>(next())} << (at % 4 * 8);
    }
  }
  if constexpr (sizeof(T) < 4) *reinterpret_cast<uint4*>(to) = {w[0], w[1], w[2], w[3]};
}

// A chunk whose elements all lie in one row.
template <class T>
DYAD_DEVICE void stage_chunk(char* to, const char* from, int64_t stride, const Port& port) {
  if (stride == 0) {
    *reinterpret_cast<uint4*>(to) = repeat(in_global<T>(from));
  } else if (stride == sizeof(T) && skew_of(from, kChunkBytes) == 0) {
    copy_async<kChunkBytes>(to, from);
  } else if (sizeof(T) < 4 && stride == sizeof(T) && is_clear_of_end(from + kChunkBytes, port)) {
    *reinterpret_cast<uint4*>(to) = load_shifted(from);
  } else if (sizeof(T) >= 4 && stride == sizeof(T)) {  // apart, for its constant offsets
    gather_chunk<T>(to, [&] { return (from += sizeof(T)) - sizeof(T); });
  } else {
    gather_chunk<T>(to, [&] { return (from += stride) - stride; });
  }
}

}  // namespace dyad::detail::gpu
