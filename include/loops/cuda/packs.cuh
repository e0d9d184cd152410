// Packs of elements, in registers and in memory.
#pragma once

#include <cuda_runtime.h>
#include <loops/cuda/kernel_call.h>

#define DYAD_DEVICE __device__ __forceinline__

namespace dyad::detail::gpu {

inline constexpr unsigned kWarp = 32;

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

template <class T, unsigned kCount>
DYAD_DEVICE Chunk to_chunk(Pack<T, kCount> pack) {
  static_assert(sizeof pack <= kChunkBytes);
  Chunk chunk{};
  __builtin_memcpy(&chunk, &pack, sizeof pack);
  return chunk;
}

// The address is aligned to kBytes, so each of these two is one instruction.
template <unsigned kBytes>
DYAD_DEVICE Chunk load_chunk(const char* address) {
  if constexpr (kBytes == kChunkBytes) {
    return *reinterpret_cast<const Chunk*>(address);
  } else if constexpr (kBytes == sizeof(uint2)) {
    const uint2 words = *reinterpret_cast<const uint2*>(address);
    return {words.x, words.y, 0, 0};
  } else {
    return {*reinterpret_cast<const UnsignedOfSize<kBytes>*>(address), 0, 0, 0};
  }
}

template <unsigned kBytes>
DYAD_DEVICE void store_chunk(char* address, Chunk chunk) {
  if constexpr (kBytes == kChunkBytes) {
    *reinterpret_cast<Chunk*>(address) = chunk;
  } else if constexpr (kBytes == sizeof(uint2)) {
    *reinterpret_cast<uint2*>(address) = {chunk.x, chunk.y};
  } else {
    *reinterpret_cast<UnsignedOfSize<kBytes>*>(address) = static_cast<UnsignedOfSize<kBytes>>(chunk.x);
  }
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
