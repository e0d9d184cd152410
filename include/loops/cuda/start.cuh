// How a kernel starts. It may be launched while the kernel before it still runs, which hides most of a
// launch's cost; CUDA calls this programmatic dependent launch. So it uses only its arguments and shared
// memory until it has waited. It then confirms or copies its lists; see lists.h.
#pragma once

#include <loops/cuda/lists.h>

#include <loops/cuda/packs.cuh>

namespace dyad::detail::gpu {

// This is a KernelLoader.
template <auto kKernel>
int handle_of(CUfunc_st** handle) {
  return cudaGetFuncBySymbol(handle, reinterpret_cast<const void*>(kKernel));
}

// Returns once the stream's earlier work has finished and its writes can be seen. Only then may the next
// kernel start, so whatever that one does early, it overlaps no kernel but this.
DYAD_DEVICE void await_earlier_work() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// The whole block calls this in place of await_earlier_work(), with a thread for each 4 bytes in use. It
// returns whether every guess is right.
template <class Lists>
DYAD_DEVICE bool await_and_confirm(const Lists& lists) {
  const unsigned at = threadIdx.x * sizeof(uint32_t);
  const std::byte* on_device = nullptr;
  unsigned start = 0;
  uint32_t guess = 0;
  if (at < lists.used) {
    guess = load_argument(lists.bytes + at);
#pragma unroll
    for (const List& list : lists.list) {
      const bool is_in_list = at - list.start < list.guessed;
      on_device = is_in_list ? list.on_device : on_device;
      start = is_in_list ? list.start : start;
    }
  }
  await_earlier_work();
  return __syncthreads_and(on_device == nullptr || in_global<uint32_t>(on_device + (at - start)) == guess) !=
         0;
}

// A warp calls this. One block of a launch `tells_host`, if the host wants a copy.
template <class Lists>
DYAD_DEVICE void copy_list(const Lists& lists, int index, int64_t* to, bool tells_host) {
  const List& list = lists.list[index];
  const unsigned size =
      list.size == List::kByRank ? words_read(lists.actual(index)[0]) * sizeof(int64_t) : list.size;
#pragma unroll 1
  for (unsigned i = threadIdx.x % kWarp; i < size / sizeof(uint32_t); i += kWarp) {
    const uint32_t word = reinterpret_cast<uint32_t*>(to)[i] = lists.template actual<uint32_t>(index)[i];
    if (tells_host && list.pinned_copy != nullptr && i < kLongestRemembered / sizeof word)
      reinterpret_cast<uint32_t*>(list.pinned_copy)[i] = word;
  }
}

// Copies the first kCount lists. Each has one of the block's last warps, so that their loads overlap.
template <class Lists, int kCount>
DYAD_DEVICE void fetch_lists(const Lists& lists, int64_t (&to)[kCount][kMaxShapeInfoWords], bool tells_host) {
  const auto index = static_cast<int>((kThreads - 1 - threadIdx.x) / kWarp);
  if (index < kCount) copy_list(lists, index, to[index], tells_host);
}

}  // namespace dyad::detail::gpu
