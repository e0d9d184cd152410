// This file is compiled once for each DYAD_WORD_BITS.
#include <loops/cuda/chunks.cuh>
#include <loops/cuda/launch.cuh>
#include <loops/cuda/tad_kernel.cuh>

#include "cuda/interpreter/interpret.cuh"
#include "cuda/interpreter/kernels.h"
#include "fusion/kernel_result.h"

namespace dyad::detail::gpu {
namespace {

using Word = UnsignedOfSize<DYAD_WORD_BITS / 8>;

// A formula reads its inputs one after another, and would wait for each in turn. So a block first asks for
// its tile of every dense one. That only fills L2, which every kernel's writes pass through, so it may come
// before the wait.
DYAD_DEVICE void prefetch_inputs(const Script& script, const Item& item) {
  constexpr unsigned kLineBytes = 128;
  const unsigned tile = blockIdx.x - item.first_tile;
  if (tile >= item.plain_tiles) return;
#pragma unroll 1
  for (uint32_t left = item.prefetched; left != 0; left &= left - 1) {
    const unsigned index = __ffs(static_cast<int>(left)) - 1;
    const unsigned bytes = blockDim.x * Lanes<Word>::kCount
                           << script.at<ScriptOperand>(script.operands, index).log2_size;
    if (threadIdx.x * kLineBytes < bytes)
      prefetch_to_l2(ieee::bit_cast<const char*>(item.word(index)) + uint64_t{tile} * bytes +
                     threadIdx.x * kLineBytes);
  }
}

template <size_t kBytes>
__global__ void __launch_bounds__(kScriptWarps* kWarp, kScriptBlocks)
    run_script(const __grid_constant__ ScriptOfSize<kBytes> script) {
  const unsigned item = item_of_block(script.head);
  prefetch_inputs(script.head, script.head.template at<Item>(item));
  await_earlier_work();
  run_tile<Word>(script.head, item);
}

}  // namespace

template <>
int launch_script<Word>(const Script& script, const ScriptLaunchSize& size, cudaStream_t stream) {
  const Launch launch{
      .blocks = size.blocks, .shared_bytes = size.shared_bytes, .stream = stream, .threads = size.threads};
  if (size.script_bytes <= kShortScriptBytes)
    return launch_kernel<run_script<kShortScriptBytes>>(script, launch);
  return launch_kernel<run_script<kLongScriptBytes>>(script, launch);
}

#if DYAD_WORD_BITS == 64
namespace {

// It computes one element, in a chunk of shared memory for x and one for y.
struct CatalogueElement {
  static constexpr unsigned kSharedBytes = 2 * kThreads * kChunkBytes;

  DYAD_DEVICE static void run(const Step& step, const Params& params, const char* x, const char* y, char* z) {
    auto* const chunks = reinterpret_cast<WordChunk<Word>*>(slot_memory);
    const unsigned at[] = {threadIdx.x, kThreads + threadIdx.x};
    const auto run_command = [&](Command::Code code, DType type, DType result, unsigned place) {
      if (code == Command::Code::Apply || !share_bits(type, result))
        run_in_slots<Word>({code, 0, 0, 0, type, result, static_cast<uint8_t>(step.kernel), 0}, params, place,
                           at[kY], place, 1);
    };
    for (const int i : {kX, kY}) {
      const DType type = i == kX ? step.types.x : step.types.y;
      visit_size<kAnySize>(log2_size_of(type), [&]<class T>(T) {
        const Word word = in_global<T>(step.input[i] == kX ? x : y);
        chunks[at[i]] = {word, word};
      });
      run_command(Command::Code::ConvertInSlot, type, step.compute, at[i]);
    }
    const DType result = result_of_kernel(step);
    run_command(Command::Code::Apply, step.compute, result, at[kX]);
    run_command(Command::Code::ConvertInSlot, result, step.types.z, at[kX]);
    visit_size<kAnySize>(log2_size_of(step.types.z),
                         [&]<class T>(T) { in_global<T>(z) = static_cast<T>(chunks[at[kX]].element[0]); });
  }
};

}  // namespace

int launch_catalogue_tads(const TadJob& job, cudaStream_t stream) {
  return launch_tads<CatalogueElement>(job, stream);
}
#endif

template <>
int load_interpreter<Word>() {
#if DYAD_WORD_BITS == 64
  if (const int error = load_kernels<run_irregular_tads<CatalogueElement>>()) return error;
#endif
  return load_kernels<run_script<kShortScriptBytes>, run_script<kLongScriptBytes>>();
}

}  // namespace dyad::detail::gpu
