// The lane vocabulary on a few scalars of one thread. An op with rare paths then
// tests for them once a bundle, and the lanes' dependency chains interleave.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail::gpu {

// Runs a statement for each lane i. It is spelled out, since nvcc takes minutes over thousands of tiny loops.
#define DYAD_FOR_LANE(lane, ...) \
  if constexpr (constexpr size_t i = lane; i < N) __VA_ARGS__;
#define DYAD_FOR_LANES(...)     \
  static_assert(N <= 4);        \
  DYAD_FOR_LANE(0, __VA_ARGS__) \
  DYAD_FOR_LANE(1, __VA_ARGS__) \
  DYAD_FOR_LANE(2, __VA_ARGS__) \
  DYAD_FOR_LANE(3, __VA_ARGS__)

// Returns a Result whose lane i is `expression`.
#define DYAD_PER_LANE(Result, ...)               \
  Result result;                                 \
  DYAD_FOR_LANES(result.lane[i] = (__VA_ARGS__)) \
  return result

template <size_t N>
struct BundleMask {
  bool lane[N];

  DYAD_INLINE friend BundleMask operator&&(BundleMask a, BundleMask b) {
    DYAD_PER_LANE(BundleMask, a.lane[i] & b.lane[i]);
  }
  DYAD_INLINE friend BundleMask operator||(BundleMask a, BundleMask b) {
    DYAD_PER_LANE(BundleMask, a.lane[i] | b.lane[i]);
  }
  DYAD_INLINE friend BundleMask operator!=(BundleMask a, BundleMask b) {
    DYAD_PER_LANE(BundleMask, a.lane[i] != b.lane[i]);
  }
  DYAD_INLINE friend BundleMask operator!(BundleMask a) { DYAD_PER_LANE(BundleMask, !a.lane[i]); }

  DYAD_INLINE friend bool all(BundleMask a) {
    DYAD_FOR_LANES(a.lane[0] &= a.lane[i])
#ifdef __CUDA_ARCH__
    return __all_sync(__activemask(), a.lane[0]);  // a warp that split would run both paths
#else
    return a.lane[0];
#endif
  }
  DYAD_INLINE friend bool any(BundleMask a) {
    DYAD_FOR_LANES(a.lane[0] |= a.lane[i])
    return a.lane[0];
  }
};

template <class T, size_t N>
struct Bundle {
  using Element = T;
  template <class U>
  using With = Bundle<U, N>;
  static constexpr size_t kLanes = N;

  Scalar<T> lane[N];

  Bundle() = default;
  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
  DYAD_INLINE Bundle(U number) {  // NOLINT: constants convert
    DYAD_FOR_LANES(lane[i] = number);
  }

#define DYAD_OPERATOR(Result, symbol)                             \
  DYAD_INLINE friend Result operator symbol(Bundle a, Bundle b) { \
    DYAD_PER_LANE(Result, a.lane[i] symbol b.lane[i]);            \
  }
  DYAD_OPERATOR(Bundle, +)
  DYAD_OPERATOR(Bundle, -)
  DYAD_OPERATOR(Bundle, *)
  DYAD_OPERATOR(Bundle, /)
  DYAD_OPERATOR(Bundle, &)
  DYAD_OPERATOR(Bundle, |)
  DYAD_OPERATOR(Bundle, ^)
  DYAD_OPERATOR(Bundle, <<)
  DYAD_OPERATOR(Bundle, >>)
  DYAD_OPERATOR(BundleMask<N>, ==)
  DYAD_OPERATOR(BundleMask<N>, !=)
  DYAD_OPERATOR(BundleMask<N>, <)
  DYAD_OPERATOR(BundleMask<N>, >)
  DYAD_OPERATOR(BundleMask<N>, <=)
  DYAD_OPERATOR(BundleMask<N>, >=)
#undef DYAD_OPERATOR
  DYAD_INLINE friend Bundle operator~(Bundle a) { DYAD_PER_LANE(Bundle, ~a.lane[i]); }

  DYAD_INLINE friend Bundle select(BundleMask<N> mask, Bundle a, Bundle b) {
    DYAD_PER_LANE(Bundle, select(mask.lane[i], a.lane[i], b.lane[i]));
  }
  DYAD_INLINE friend Bundle min(Bundle a, Bundle b) { DYAD_PER_LANE(Bundle, min(a.lane[i], b.lane[i])); }
  DYAD_INLINE friend Bundle max(Bundle a, Bundle b) { DYAD_PER_LANE(Bundle, max(a.lane[i], b.lane[i])); }
  DYAD_INLINE friend Bundle fma(Bundle a, Bundle b, Bundle c) {
    DYAD_PER_LANE(Bundle, fma(a.lane[i], b.lane[i], c.lane[i]));
  }
  DYAD_INLINE friend Bundle inverse_of_ordinary(Bundle a) {
    DYAD_PER_LANE(Bundle, inverse_of_ordinary(a.lane[i]));
  }
  DYAD_INLINE friend Bundle quotient(Bundle a, Bundle b) {
    DYAD_PER_LANE(Bundle, quotient(a.lane[i], b.lane[i]));
  }
  DYAD_INLINE friend Bundle sqrt(Bundle a) { DYAD_PER_LANE(Bundle, sqrt(a.lane[i])); }
  DYAD_INLINE friend Bundle abs(Bundle a) { DYAD_PER_LANE(Bundle, abs(a.lane[i])); }
  DYAD_INLINE friend Bundle trunc(Bundle a) { DYAD_PER_LANE(Bundle, trunc(a.lane[i])); }
  DYAD_INLINE friend Bundle floor(Bundle a) { DYAD_PER_LANE(Bundle, floor(a.lane[i])); }
};

template <int kCount, class T, size_t N>
DYAD_INLINE Bundle<T, N> shift_left(Bundle<T, N> v) {
  DYAD_PER_LANE(decltype(v), detail::shift_left<kCount>(v.lane[i]));
}
template <int kCount, class T, size_t N>
DYAD_INLINE Bundle<T, N> shift_right(Bundle<T, N> v) {
  DYAD_PER_LANE(decltype(v), detail::shift_right<kCount>(v.lane[i]));
}

template <class U, class T, size_t N, class To = Bundle<U, N>>
DYAD_INLINE To reinterpret(Bundle<T, N> v) {
  DYAD_PER_LANE(To, detail::reinterpret<U>(v.lane[i]));
}
template <class U, class T, size_t N, class To = Bundle<U, N>>
DYAD_INLINE To cast(Bundle<T, N> v) {
  DYAD_PER_LANE(To, detail::cast<U>(v.lane[i]));
}
template <class T, class Index, size_t N, class To = Bundle<T, N>>
DYAD_INLINE To lookup(const T (&table)[32], Bundle<Index, N> index) {
  DYAD_PER_LANE(To, detail::lookup(table, index.lane[i]));
}
template <class Function, class T, size_t N>
DYAD_INLINE Bundle<T, N> each_lane(Function function, Bundle<T, N> a, Bundle<T, N> b) {
  DYAD_PER_LANE(decltype(a), detail::each_lane(function, a.lane[i], b.lane[i]));
}

#undef DYAD_PER_LANE
#undef DYAD_FOR_LANES
#undef DYAD_FOR_LANE

}  // namespace dyad::detail::gpu
