// The short lists that describe a call: its shape infos, its extras and its axes. Each may be on either side.
//
// The host cannot read a list on the device without waiting for the stream. So a kernel that has to read one
// also copies it to pinned memory, and the host's later calls guess that it still holds the same words. They
// plan from that guess, and pass it along. No guess is trusted: the kernel confirms it before it touches an
// array. After a wrong one, the call is checked and run as if there had been none, though perhaps more
// slowly.
#pragma once

#include <loops/plan/shape_info.h>

#include <cstddef>

namespace dyad::detail::gpu {

// A longer list is not remembered. This holds a shape info of rank 7.
inline constexpr unsigned kLongestRemembered = 128;
inline constexpr unsigned kLongestList = kMaxShapeInfoWords * sizeof(int64_t);

// Sizes count bytes, and are multiples of 4.
struct List {
  static constexpr uint32_t kByRank = ~0U;  // the size of a shape info

  const std::byte* on_device;  // It is null for a list of the host's.
  std::byte* pinned_copy;      // It is null if the host wants none.
  uint32_t start;              // where the job has a list of the host's, or the guess at one on the device
  uint32_t guessed;            // the size of that guess, or 0
  uint32_t size;               // what copy_list() takes of it
};

template <int kCount, size_t kBytes>
struct Lists {
  uint32_t used;
  List list[kCount];
  alignas(int64_t) std::byte bytes[kBytes];

  template <class T = int64_t>
  DYAD_INLINE const T* known(int index) const {
    return reinterpret_cast<const T*>(bytes + list[index].start);
  }

  // For a kernel.
  template <class T = int64_t>
  DYAD_INLINE const T* actual(int index) const {
    return list[index].on_device != nullptr ? reinterpret_cast<const T*>(list[index].on_device)
                                            : known<T>(index);
  }
};

}  // namespace dyad::detail::gpu
