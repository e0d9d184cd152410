// Passes that rewrite a staged tile in place, through registers. The whole block calls them, and
// synchronises before it reads the result.
#pragma once

#include <ops/convert.h>

#include <loops/cuda/staging.cuh>

namespace dyad::detail::gpu {

// Puts a transposed tile in z's order.
template <class T>
DYAD_DEVICE void transpose_tile(char* buffer, const TileShape& shape, unsigned log2_cells) {
  constexpr unsigned kCount = kChunkBytes / sizeof(T);
  constexpr unsigned kChunks = kMaxTransposedBytes / kChunkBytes / kThreads;
  const unsigned pitch = sizeof(T) << (log2_cells - shape.log2_width);
  const auto cell_of = [](unsigned chunk) { return (chunk * kThreads + threadIdx.x) * kCount; };

  uint32_t words[kChunks][4] = {};
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    const unsigned cell = cell_of(chunk);
    if (cell >= shape.end()) break;
    const char* from = buffer + shape.column(cell) * (pitch + sizeof(T)) + shape.row(cell) * sizeof(T);
#pragma unroll
    for (unsigned i = 0; i < kCount; ++i) {
      const T value = *reinterpret_cast<const T*>(from + i * pitch);
      words[chunk][i * sizeof(T) / 4] += static_cast<uint32_t>(value) << (i * sizeof(T) % 4 * 8);
      if constexpr (sizeof(T) == 8) words[chunk][2 * i + 1] = static_cast<uint32_t>(value >> 32);
    }
  }
  __syncthreads();
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    const auto& w = words[chunk];
    if (cell_of(chunk) < shape.end())
      reinterpret_cast<uint4*>(buffer)[cell_of(chunk) / kCount] = {w[0], w[1], w[2], w[3]};
  }
}

// Widening goes from the last elements to the first, so that no round overwrites what a later one reads.
template <DType kTo, DType kFrom>
DYAD_DEVICE void convert_in_place(char* buffer, unsigned count) {
  constexpr unsigned kCount = 4;
  constexpr bool kWidens = size_of(kTo) > size_of(kFrom);
  const unsigned packs = (count + kCount - 1) / kCount;
  const unsigned rounds = (packs + kThreads - 1) / kThreads;
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned index = (kWidens ? rounds - 1 - round : round) * kThreads + threadIdx.x;
    const auto from =
        reinterpret_cast<const Pack<Raw<kFrom>, kCount>*>(buffer)[index < packs ? index : packs - 1];
    __syncthreads();
    Pack<Raw<kTo>, kCount> to;
#pragma unroll
    for (unsigned i = 0; i < kCount; ++i)
      to.element[i] = convert<kTo, kFrom>(Scalar<Raw<kFrom>>(from.element[i])).value;
    if (index < packs) reinterpret_cast<decltype(to)*>(buffer)[index] = to;
  }
}

}  // namespace dyad::detail::gpu
