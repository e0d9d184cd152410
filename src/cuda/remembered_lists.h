// What kernels last found at addresses on the device; see loops/cuda/lists.h.
#pragma once

#include <loops/cuda/lists.h>

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

namespace dyad::detail::gpu {

class RememberedLists {
 public:
  // Launches take turns to write an address's two copies. There is a guess only while those agree, so a list
  // that keeps changing gets none. A late kernel may write a slot that has passed to another address, or that
  // the host is reading. That can only make a wrong guess.
  struct alignas(int64_t) Slot {
    std::byte copy[2][kLongestRemembered];
  };

  // When the slots run out, the address that came first is forgotten.
  explicit RememberedLists(std::span<Slot> slots) : slots_(slots), owners_(slots.size()) {}

  // Sets the list's `guessed`, and writes that many bytes to `guess`. If `wants_copy`, it also sets
  // `pinned_copy`.
  void recall(List& list, bool wants_copy, std::byte* guess);

 private:
  struct Entry {
    Slot* slot;
    unsigned turn;
  };

  std::mutex mutex_;
  std::span<Slot> slots_;
  std::vector<const void*> owners_;
  size_t oldest_ = 0;
  std::unordered_map<const void*, Entry> entries_;
};

}  // namespace dyad::detail::gpu
