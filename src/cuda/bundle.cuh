// The lane vocabulary on a few scalars of one thread. An op with rare paths then
// tests for them once a bundle, and the lanes' dependency chains interleave.
#pragma once

#include <ops/lanes/scalar.h>

namespace dyad::detail::gpu {

// `i` lists the lanes. Each function expands that list, since nvcc takes minutes over thousands of tiny
// loops.
template <size_t... i>
struct BundleMask {
  using Mask = BundleMask;
  bool lane[sizeof...(i)];

  DYAD_INLINE friend Mask operator&&(Mask a, Mask b) { return {bool(a.lane[i] & b.lane[i])...}; }
  DYAD_INLINE friend Mask operator||(Mask a, Mask b) { return {bool(a.lane[i] | b.lane[i])...}; }
  DYAD_INLINE friend Mask operator!=(Mask a, Mask b) { return {(a.lane[i] != b.lane[i])...}; }
  // NOLINTNEXTLINE(readability-simplify-boolean-expr): nvcc loses the expansion of !a.lane[i]
  DYAD_INLINE friend Mask operator!(Mask a) { return {(a.lane[i] != true)...}; }
  DYAD_INLINE friend bool any(Mask a) { return (... | a.lane[i]); }
  DYAD_INLINE friend bool all(Mask a) {
#ifdef __CUDA_ARCH__
    return __all_sync(__activemask(), (... & a.lane[i]));  // a warp that split would run both paths
#else
    return (... & a.lane[i]);
#endif
  }
};

template <class T, size_t... i>
struct Bundle {
  using V = Bundle;
  using Mask = BundleMask<i...>;
  using Element = T;
  template <class U>
  using With = Bundle<U, i...>;
  static constexpr size_t kLanes = sizeof...(i);

  Scalar<T> lane[kLanes];

  Bundle() = default;
  DYAD_INLINE Bundle(std::enable_if_t<(i < kLanes), Scalar<T>>... lanes) : lane{lanes...} {}  // NOLINT
  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
  DYAD_INLINE Bundle(U number) : lane{(void(i), Scalar<T>(number))...} {}  // NOLINT: constants convert

#define DYAD_OPERATOR(Result, symbol) \
  DYAD_INLINE friend Result operator symbol(V a, V b) { return {(a.lane[i] symbol b.lane[i])...}; }
  DYAD_OPERATOR(V, +)
  DYAD_OPERATOR(V, -)
  DYAD_OPERATOR(V, *)
  DYAD_OPERATOR(V, /)
  DYAD_OPERATOR(V, &)
  DYAD_OPERATOR(V, |)
  DYAD_OPERATOR(V, ^)
  DYAD_OPERATOR(V, <<)
  DYAD_OPERATOR(V, >>)
  DYAD_OPERATOR(Mask, ==)
  DYAD_OPERATOR(Mask, !=)
  DYAD_OPERATOR(Mask, <)
  DYAD_OPERATOR(Mask, >)
  DYAD_OPERATOR(Mask, <=)
  DYAD_OPERATOR(Mask, >=)
#undef DYAD_OPERATOR
  DYAD_INLINE friend V operator~(V a) { return {~a.lane[i]...}; }

  DYAD_INLINE friend V select(Mask mask, V a, V b) { return {select(mask.lane[i], a.lane[i], b.lane[i])...}; }
  DYAD_INLINE friend V min(V a, V b) { return {min(a.lane[i], b.lane[i])...}; }
  DYAD_INLINE friend V max(V a, V b) { return {max(a.lane[i], b.lane[i])...}; }
  DYAD_INLINE friend V fma(V a, V b, V c) { return {fma(a.lane[i], b.lane[i], c.lane[i])...}; }
  DYAD_INLINE friend V inverse_of_ordinary(V a) { return {inverse_of_ordinary(a.lane[i])...}; }
  DYAD_INLINE friend V quotient(V a, V b) { return {quotient(a.lane[i], b.lane[i])...}; }
  DYAD_INLINE friend V sqrt(V a) { return {sqrt(a.lane[i])...}; }
  DYAD_INLINE friend V abs(V a) { return {abs(a.lane[i])...}; }
  DYAD_INLINE friend V trunc(V a) { return {trunc(a.lane[i])...}; }
  DYAD_INLINE friend V floor(V a) { return {floor(a.lane[i])...}; }
};

// It fills a chunk.
template <class T>
using BundleOf = std::conditional_t<sizeof(T) == sizeof(double), Bundle<T, 0, 1>, Bundle<T, 0, 1, 2, 3>>;

template <int kCount, class T, size_t... i>
DYAD_INLINE Bundle<T, i...> shift_left(Bundle<T, i...> v) {
  return {detail::shift_left<kCount>(v.lane[i])...};
}
template <int kCount, class T, size_t... i>
DYAD_INLINE Bundle<T, i...> shift_right(Bundle<T, i...> v) {
  return {detail::shift_right<kCount>(v.lane[i])...};
}
template <class U, class T, size_t... i>
DYAD_INLINE Bundle<U, i...> reinterpret(Bundle<T, i...> v) {
  return {detail::reinterpret<U>(v.lane[i])...};
}
template <class U, class T, size_t... i>
DYAD_INLINE Bundle<U, i...> cast(Bundle<T, i...> v) {
  return {detail::cast<U>(v.lane[i])...};
}
template <class T, class Index, size_t... i>
DYAD_INLINE Bundle<T, i...> lookup(const T (&table)[32], Bundle<Index, i...> index) {
  return {detail::lookup(table, index.lane[i])...};
}
template <class Function, class T, size_t... i>
DYAD_INLINE Bundle<T, i...> each_lane(Function function, Bundle<T, i...> a, Bundle<T, i...> b) {
  return {detail::each_lane(function, a.lane[i], b.lane[i])...};
}

}  // namespace dyad::detail::gpu
