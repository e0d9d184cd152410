// The catalogue's ops in the kernel for irregular TADs.
#include <loops/cuda/tad_kernel.cuh>

#include "cuda/element_op.cuh"
#include "cuda/tads.h"
#include "fusion/kernel_result.h"

namespace dyad::detail::gpu {
namespace {

__device__ __attribute__((noinline)) uint64_t convert_word(uint64_t word, DType to, DType from) {
  visit(to, [&](auto to_tag) {
    visit(from, [&](auto from_tag) {
      constexpr DType kTo = decltype(to_tag)::kValue;
      constexpr DType kFrom = decltype(from_tag)::kValue;
      if constexpr (is_conversion(kTo, kFrom)) word = to_word(convert<kTo, kFrom>(from_word<kFrom>(word)));
    });
  });
  return word;
}

template <OpId kId>
__device__ __attribute__((noinline)) uint64_t apply_any_type(DType compute, DType result, uint64_t x,
                                                             uint64_t y, const Params& params) {
  visit_kernel_types<kId>(compute, result, [&]<DType kCompute, DType kResult> {
    x = apply_to_words<kId, kCompute, kResult>(x, y, params);
  });
  return x;
}

struct CatalogueElement {
  DYAD_DEVICE static void run(const Step& step, const Params& params, const char* x, const char* y, char* z) {
    uint64_t words[2] = {};
    for (const int i : {kX, kY}) {
      const DType type = i == kX ? step.types.x : step.types.y;
      visit_size<kAnySize>(log2_size_of(type),
                           [&]<class T>(T) { words[i] = in_global<T>(step.input[i] == kX ? x : y); });
      words[i] = convert_word(words[i], step.compute, type);
    }
    const DType result = result_of_kernel(step);
    uint64_t word = 0;
    switch (step.kernel) {
#define DYAD_ROW(id, name, ...)                                                            \
  case OpId::name:                                                                         \
    word = apply_any_type<OpId::name>(step.compute, result, words[kX], words[kY], params); \
    break;
      DYAD_KERNELS(DYAD_ROW)
#undef DYAD_ROW
    }
    word = convert_word(word, step.types.z, result);
    visit_size<kAnySize>(log2_size_of(step.types.z),
                         [&]<class T>(T) { in_global<T>(z) = static_cast<T>(word); });
  }
};

}  // namespace

int launch_catalogue_tads(const TadJob& job, cudaStream_t stream) {
  return launch_tads<CatalogueElement>(job, stream);
}

int load_catalogue_tads() { return load_kernels<run_irregular_tads<CatalogueElement>>(); }

}  // namespace dyad::detail::gpu
