#include "cuda/remembered_lists.h"

#include <cstring>
#include <utility>

namespace dyad::detail::gpu {

void RememberedLists::recall(List& list, bool wants_copy, std::byte* guess) {
  const std::lock_guard lock(mutex_);
  auto found = entries_.find(list.on_device);
  if (found == entries_.end()) {
    if (!wants_copy) return;
    const size_t index = std::exchange(oldest_, (oldest_ + 1) % slots_.size());
    entries_.erase(std::exchange(owners_[index], list.on_device));
    found = entries_.emplace(list.on_device, Entry{&slots_[index], 0}).first;
    for (const int i : {0, 1}) std::memset(slots_[index].copy[i], 0x80 + i, kLongestRemembered);
  }
  auto& [slot, turn] = found->second;
  if (wants_copy) list.pinned_copy = slot->copy[turn++ % 2];

  const Slot seen = *slot;
  int64_t rank = 0;
  std::memcpy(&rank, seen.copy[0], sizeof rank);
  const size_t size = list.size == List::kByRank ? words_read(rank) * sizeof rank : list.size;
  if (size > kLongestRemembered || std::memcmp(seen.copy[0], seen.copy[1], size) != 0) return;
  std::memcpy(guess, seen.copy[0], size);
  list.guessed = static_cast<uint32_t>(size);
}

}  // namespace dyad::detail::gpu
