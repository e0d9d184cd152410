// Combines the lanes of each of several vectors, neighbours first.
#pragma once

#include "cpu/kernels/row.h"

namespace dyad::detail::cpu::DYAD_TARGET {

#if DYAD_HAS_VECTORS
// Combines neighbours in a and in b. After the rounds in which each stands for 1, 2, 4 and so on vectors,
// each lane has the total of a vector.
template <class Op, size_t kVectors, class V>
DYAD_INLINE V combine_neighbours(V a, V b) {
  V low;
  V high;
#if HWY_TARGET == HWY_AVX2
  // A shuffle between the halves of a register is slow, so only the last round has one.
  const hn::Repartition<float, typename V::Tag> floats;
  const __m256 first = hn::BitCast(floats, a.reg[0]).raw;
  const __m256 second = hn::BitCast(floats, b.reg[0]).raw;
  const auto as_lanes = [](__m256 raw) { return hn::BitCast(V::kTag, hn::Vec256<float>{raw}); };
  if constexpr (kVectors == V::kLanes / 2) {
    low.reg[0] = as_lanes(_mm256_blend_ps(first, second, 0xf0));
    high.reg[0] = as_lanes(_mm256_permute2f128_ps(first, second, 0x21));
  } else {
    constexpr int kEven = sizeof(Element<V>) == 4 ? _MM_SHUFFLE(2, 0, 2, 0) : _MM_SHUFFLE(1, 0, 1, 0);
    constexpr int kOdd = sizeof(Element<V>) == 4 ? _MM_SHUFFLE(3, 1, 3, 1) : _MM_SHUFFLE(3, 2, 3, 2);
    low.reg[0] = as_lanes(_mm256_shuffle_ps(first, second, kEven));
    high.reg[0] = as_lanes(_mm256_shuffle_ps(first, second, kOdd));
  }
#else
  low.reg[0] = hn::ConcatEven(V::kTag, b.reg[0], a.reg[0]);
  high.reg[0] = hn::ConcatOdd(V::kTag, b.reg[0], a.reg[0]);
#endif
  return Op::apply(low, high);
}

// Lane i of the result is the total of vector_at(i).
template <class Op, class V, size_t kCount = V::kLanes>
DYAD_INLINE V totals(const auto& vector_at, int64_t first = 0) {
  if constexpr (kCount == 1) {
    return vector_at(first);
  } else {
    constexpr size_t kHalf = kCount / 2;
    const V a = totals<Op, V, kHalf>(vector_at, first);
    return combine_neighbours<Op, kHalf>(a, totals<Op, V, kHalf>(vector_at, first + int64_t{kHalf}));
  }
}

// The first lanes of a vector, for the end of a line. No other element is read or written.
template <class V>
class FirstLanes {
  using T = Element<V>;

 public:
  DYAD_INLINE explicit FirstLanes(int64_t count) : count_(static_cast<size_t>(count)) {}

  [[nodiscard]] DYAD_INLINE V load(const char* from, V others) const {
#if HWY_ARCH_X86
    const auto mask = hn::FirstN(V::kTag, count_);
    others.reg[0] =
        hn::IfThenElse(mask, hn::MaskedLoad(mask, V::kTag, reinterpret_cast<const T*>(from)), others.reg[0]);
    return others;
#else
    T lanes[V::kLanes];
    others.store(lanes);
    for (size_t i = 0; i < V::kLanes; ++i) {
      if (i < count_) lanes[i] = Scalar<T>::load(from + i * sizeof(T)).value;
    }
    return V::load(lanes);
#endif
  }

  DYAD_INLINE void store(V v, char* to) const {
    T lanes[V::kLanes];
    v.store(lanes);
#if HWY_TARGET <= HWY_AVX3
    store_partly(lanes, count_, to);
#else
    for (size_t i = 0; i < V::kLanes; ++i) {
      if (i < count_) Scalar<T>(lanes[i]).store(to + i * sizeof(T));
    }
#endif
  }

 private:
  size_t count_;
};
#endif

}  // namespace dyad::detail::cpu::DYAD_TARGET
