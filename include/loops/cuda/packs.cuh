// Packs of elements, in registers and in memory.
#pragma once

#include <cuda_runtime.h>
#include <loops/cuda/kernel_call.h>

#define DYAD_DEVICE __device__ __forceinline__

namespace dyad::detail::gpu {

// A pack of any type, in its first bytes.
using Chunk = uint4;
static_assert(sizeof(Chunk) == kChunkBytes);

template <class T, unsigned kCount>
struct alignas(kCount * sizeof(T) < kChunkBytes ? kCount * sizeof(T) : kChunkBytes) Pack {
  T element[kCount];
};

template <class T, unsigned kCount = kChunkBytes / sizeof(T)>
DYAD_DEVICE Pack<T, kCount> to_pack(Chunk chunk) {
  static_assert(sizeof(Pack<T, kCount>) <= kChunkBytes);
  Pack<T, kCount> pack;
  __builtin_memcpy(&pack, &chunk, sizeof pack);
  return pack;
}

template <class AnyPack>
DYAD_DEVICE Chunk to_chunk(AnyPack pack) {
  static_assert(sizeof pack <= kChunkBytes);
  Chunk chunk{};
  __builtin_memcpy(&chunk, &pack, sizeof pack);
  return chunk;
}

// One instruction moves this, at an address that is aligned to kBytes.
template <unsigned kBytes>
using Unit =
    std::conditional_t<(kBytes > 4), std::conditional_t<kBytes == 8, uint2, uint4>, UnsignedOfSize<kBytes>>;

template <unsigned kBytes>
DYAD_DEVICE Chunk load_chunk(const char* address) {
  return to_chunk(*reinterpret_cast<const Unit<kBytes>*>(address));
}

template <unsigned kBytes>
DYAD_DEVICE void store_chunk(char* address, Chunk chunk) {
  *reinterpret_cast<Unit<kBytes>*>(address) = to_pack<Unit<kBytes>, 1>(chunk).element[0];
}

// A chunk that is full of one value.
template <class T>
DYAD_DEVICE Chunk repeat(T value) {
  constexpr uint32_t kOnes = sizeof(T) == 1 ? 0x01010101 : sizeof(T) == 2 ? 0x00010001 : 1;
  const uint32_t low = static_cast<uint32_t>(value) * kOnes;
  const uint32_t high = sizeof(T) == 8 ? static_cast<uint32_t>(uint64_t{value} >> 32) : low;
  return {low, high, low, high};
}

// Saying that an address is global lets accesses to it pass those to shared memory.
template <class T>
DYAD_DEVICE T& in_global(const void* address) {
  __builtin_assume(__isGlobal(address));
  return *static_cast<T*>(const_cast<void*>(address));
}

inline constexpr unsigned kPrefetchBytes = 64;

DYAD_DEVICE void prefetch_to_l2(const char* global) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
}

// Reads a word of the kernel's argument as if from global memory. The constant cache would serve a warp's
// different addresses one by one.
DYAD_DEVICE uint32_t load_argument(const void* address) {
  uint32_t word;
  asm volatile("ld.u32 %0, [%1];" : "=r"(word) : "l"(address));
  return word;
}

// Makes the compiler work a value's consequences out again, where keeping them would cost registers or time.
DYAD_DEVICE unsigned opaque(unsigned value) {
  asm volatile("" : "+r"(value));
  return value;
}

// A set of element sizes is their sum. A kernel has code only for those that it can meet.
inline constexpr unsigned kAnySize = 1 + 2 + 4 + 8;

// Calls visitor(T{}) with the unsigned integer T of this size, which is one of kSizes.
template <unsigned kSizes, class Visitor>
DYAD_DEVICE void visit_size(unsigned log2_size, Visitor visitor) {
  constexpr unsigned kLargest = kSizes & 8 ? 8 : kSizes & 4 ? 4 : kSizes & 2 ? 2 : 1;
  if constexpr (kSizes == kLargest) {
    visitor(UnsignedOfSize<kLargest>{});
  } else {
    if (log2_size == kLog2<kLargest>) return visitor(UnsignedOfSize<kLargest>{});
    visit_size<kSizes - kLargest>(log2_size, visitor);
  }
}

template <unsigned kSizes, class Visitor>
DYAD_DEVICE void visit_size(const KernelOperand& operand, Visitor visitor) {
  visit_size<kSizes>(operand.log2_size, visitor);
}

}  // namespace dyad::detail::gpu
