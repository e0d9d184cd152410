// Packs elements that lie a few apart, or in reverse.
#pragma once

#include "cpu/kernels/prefetch.h"

#if DYAD_HAS_VECTORS
#include "cpu/kernels/vector.h"
#endif

namespace dyad::detail::cpu::DYAD_TARGET {

// With the step known, the compiler turns this into vector loads and shuffles.
template <class T, int64_t kStep>
DYAD_INLINE void copy_fixed(char* __restrict to, const char* __restrict from, int64_t count) {
  using Aliasing __attribute__((may_alias)) = T;
  auto* out = reinterpret_cast<Aliasing*>(to);
  const auto* in = reinterpret_cast<const Aliasing*>(from);
  for (int64_t i = 0; i < count; ++i) out[i] = in[i * kStep];
}

// Asks for every line of a later stretch, since the hardware does not fill the gaps in such a stream. It
// looks twice as far as a kernel does, since the elements are spread over more bytes, except on the Zens that
// prefetch into L2. That would cost Zen 3 6%.
template <int64_t kStep, int64_t kPackedBytes>
DYAD_INLINE void ask_ahead(const char* from) {
  constexpr int64_t kDirection = kStep < 0 ? -1 : 1;
  const int64_t distance = (is_zen_3_or_4() ? 1 : 2) * kPrefetchDistance;
  prefetch_burst<kPackedBytes * kStep * kDirection, kDirection>(from + distance * kDirection);
}

#if DYAD_HAS_VECTORS
// Reads a register's worth of groups of kStep elements, and stores element kMember of each.
template <class T, int64_t kStep, int64_t kMember>
DYAD_INLINE void pack_member(char* to, const char* groups) {
  constexpr hn::ScalableTag<T> kTag;
  const auto* in = reinterpret_cast<const T*>(groups);
  hn::Vec<hn::ScalableTag<T>> member[kStep];
  if constexpr (kStep == 2) hn::LoadInterleaved2(kTag, in, member[0], member[1]);
  if constexpr (kStep == 3) hn::LoadInterleaved3(kTag, in, member[0], member[1], member[2]);
  if constexpr (kStep == 4) hn::LoadInterleaved4(kTag, in, member[0], member[1], member[2], member[3]);
  hn::StoreU(member[kMember], kTag, reinterpret_cast<T*>(to));
}

// For more than a register of elements. The last register's groups end with their element, so nothing past
// it is read. Scalar stores there would stall the kernel's load until its streamed results had drained.
template <class T, int64_t kStep>
DYAD_INLINE void gather_registers(char* to, const char* from, int64_t bytes) {
  constexpr int64_t kBytes = kRegisterBytes;
  const int64_t last = bytes - kBytes;
  for (int64_t at = 0; at < last; at += kBytes) {
    ask_ahead<kStep, kBytes>(from + at * kStep);
    pack_member<T, kStep, 0>(to + at, from + at * kStep);
  }
  ask_ahead<kStep, kBytes>(from + last * kStep);
  pack_member<T, kStep, kStep - 1>(to + last, from + last * kStep - (kStep - 1) * int64_t{sizeof(T)});
}
#endif

template <class T, int64_t kStep>
DYAD_INLINE void gather_fixed(char* to, const char* from, int64_t count) {
  constexpr int64_t kSize = sizeof(T);
#if DYAD_HAS_VECTORS
  if constexpr (kStep > 1) {
    if (count * kSize > int64_t{kRegisterBytes}) return gather_registers<T, kStep>(to, from, count * kSize);
  }
#endif
  constexpr int64_t kPiece = 256 / kSize;
  for (; count >= kPiece; count -= kPiece, to += kPiece * kSize, from += kPiece * kSize * kStep) {
    ask_ahead<kStep, kPiece * kSize>(from);
    copy_fixed<T, kStep>(to, from, kPiece);
  }
  copy_fixed<T, kStep>(to, from, count);
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
