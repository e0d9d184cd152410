// Combines the lanes of each of several vectors, neighbours first.
#pragma once

#include "cpu/kernels/row.h"

namespace dyad::detail::cpu::DYAD_TARGET {

#if DYAD_HAS_VECTORS
// Combines the lanes that are kDistance apart, in a and in b. After the distances 1, 2, 4 and so on, each
// lane has the total of a vector.
template <class Op, size_t kDistance, class V>
DYAD_INLINE V combine_neighbours(V a, V b) {
  V low;
  V high;
#if HWY_TARGET == HWY_AVX2
  // A shuffle between the halves of a register is slow, so only the last round has one.
  constexpr size_t kBytes = kDistance * sizeof(Element<V>);
  const hn::Repartition<uint64_t, typename V::Tag> pairs;
  const auto [first, second] = std::pair(a.reg[0], b.reg[0]);
  if constexpr (kBytes == 4) {
    low.reg[0] = hn::OddEven(second, first);
    high.reg[0] = hn::Reverse2(V::kTag, hn::OddEven(first, second));
  } else if constexpr (kBytes == 8) {
    const auto [x, y] = std::pair(hn::BitCast(pairs, first), hn::BitCast(pairs, second));
    low.reg[0] = hn::BitCast(V::kTag, hn::InterleaveLower(pairs, x, y));
    high.reg[0] = hn::BitCast(V::kTag, hn::InterleaveUpper(pairs, x, y));
  } else {
    low.reg[0] = hn::ConcatUpperLower(V::kTag, second, first);
    high.reg[0] = hn::ConcatLowerUpper(V::kTag, second, first);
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
