// Fills a job's lists in; see loops/cuda/lists.h.
#pragma once

#include <algorithm>
#include <cstring>

#include "cuda/context.h"
#include "cuda/locator.h"

namespace dyad::detail::gpu {

template <class Lists>
class ListWriter {
 public:
  // A graph's kernels make no copies for the host, since a graph may outlast the address's slot.
  ListWriter(Lists& lists, Context& context, const FaultRecorder& recorder)
      : lists_(lists), context_(context), wants_copies_(recorder.is_outside_graph()) {
    std::ranges::fill(lists.list, List{});
    lists.used = 0;
  }

  // The job carries a list of the host's, and a guess at one on the device if there is any.
  void add(int index, const void* given, bool is_on_device, uint32_t size = List::kByRank) {
    List& list = lists_.list[index] = {is_on_device ? static_cast<const std::byte*>(given) : nullptr, nullptr,
                                       lists_.used, 0, size};
    if (!is_on_device) return append(given, size_of_list(given, size));
    for (const List& earlier : std::span(lists_.list, index)) {
      if (earlier.on_device != given || earlier.size != size) continue;
      list.start = earlier.start;
      return;
    }
    if (size == List::kByRank || (reinterpret_cast<uintptr_t>(given) | size) % sizeof(uint32_t) == 0)
      context_.remembered->recall(list, wants_copies_, lists_.bytes + list.start);
    else
      list.size = 0;
    if (list.guessed != 0 && size == List::kByRank) {
      // The kernel reads all of a guess's words at once, and a new buffer at this address may be shorter.
      const auto address = reinterpret_cast<uintptr_t>(given);
      if (address < readable_.start || address >= readable_.end) readable_ = readable_around(given);
      if (address + list.guessed > readable_.end) list.guessed = 0;
    }
    knows_all_ = knows_all_ && list.guessed != 0;
    advance(list.guessed);
  }

  // Adds a list that an earlier kernel of this call writes, and what that should be.
  void expect(int index, const void* on_device, const void* words, uint32_t size = List::kByRank) {
    const uint32_t guessed = words == nullptr ? 0 : size_of_list(words, size);
    lists_.list[index] = {static_cast<const std::byte*>(on_device), nullptr, lists_.used, guessed, size};
    knows_all_ = knows_all_ && words != nullptr;
    if (words != nullptr) append(words, guessed);
  }

  [[nodiscard]] bool knows_all() const { return knows_all_; }

 private:
  static uint32_t size_of_list(const void* list, uint32_t size) {
    return size == List::kByRank ? words_read(*static_cast<const int64_t*>(list)) * uint32_t{sizeof(int64_t)}
                                 : size;
  }
  void append(const void* words, uint32_t size) {
    std::memcpy(lists_.bytes + lists_.used, words, size);
    advance(size);
  }
  void advance(uint32_t size) { lists_.used += size + size % uint32_t{sizeof(int64_t)}; }

  Lists& lists_;
  Context& context_;
  AddressRange readable_;
  bool wants_copies_, knows_all_ = true;
};

}  // namespace dyad::detail::gpu
