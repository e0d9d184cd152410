// Comparisons and conditions. A bool op returns a mask.
#pragma once

#include <ops/definitions/arithmetic.h>
#include <ops/math/wide_integer.h>

namespace dyad::detail::ops {

// Integers that no one type holds arrive wrapped into uint64, and Params has their signs.
template <class V>
DYAD_INLINE auto exact(V v, [[maybe_unused]] bool is_signed) {
  if constexpr (std::is_same_v<Element<V>, uint64_t>) {
    return widen(v, is_signed);
  } else {
    return v;
  }
}

template <class Relation>
struct Compare {
  DYAD_INLINE static auto apply(auto x, auto y, const Params& p) {
    return Relation::holds(exact(x, p.x_is_signed), exact(y, p.y_is_signed));
  }
};

struct EqualTo : Compare<EqualTo> {
  DYAD_INLINE static auto holds(auto x, auto y) { return x == y; }
};

struct NotEqualTo : Compare<NotEqualTo> {
  DYAD_INLINE static auto holds(auto x, auto y) { return x != y; }
};

struct LessThan : Compare<LessThan> {
  DYAD_INLINE static auto holds(auto x, auto y) { return x < y; }
};

struct LessThanOrEqual : Compare<LessThanOrEqual> {
  DYAD_INLINE static auto holds(auto x, auto y) { return x <= y; }
};

// Joins x != p[0] with y != p[0].
template <class Connective>
struct Connect {
  template <class V>
  DYAD_INLINE static auto apply(V x, V y, const Params& p) {
    const auto falsehood = exact(p.get<V>(0), p.extra_is_signed);
    return Connective::holds(exact(x, p.x_is_signed) != falsehood, exact(y, p.y_is_signed) != falsehood);
  }
};

struct And : Connect<And> {
  DYAD_INLINE static auto holds(auto x, auto y) { return x && y; }
};

struct Or : Connect<Or> {
  DYAD_INLINE static auto holds(auto x, auto y) { return x || y; }
};

struct Xor : Connect<Xor> {
  DYAD_INLINE static auto holds(auto x, auto y) { return x != y; }
};

struct Epsilon {
  template <class V>
  DYAD_INLINE static auto apply(V x, V y, const Params& p) {
    const auto distance = abs(exact(x, p.x_is_signed) - exact(y, p.y_is_signed));
    const auto tolerance = exact(p.get<V>(0), p.extra_is_signed);
    const auto least = widen(V(1e-5));
    return distance <= tolerance || (distance <= least && !is_nan(tolerance));
  }
};

inline constexpr int kConditionCount = 16;

// v, c and eps are lanes of V in widen's form.
template <class V, class W>
DYAD_INLINE auto condition_holds(int mode, W v, W c, W eps) {
  const W size = abs(v);
  const W distance = abs(v - c);
  const W infinity = widened_infinity<V>();
  switch (mode) {
    case 0: return distance <= eps;
    case 1: return distance > eps;
    case 2: return v < c;
    case 3: return v > c;
    case 4: return v <= c;
    case 5: return v >= c;
    case 6: return size < c;
    case 7: return size > c;
    case 8: return size == infinity;
    case 9: return is_nan(v);
    case 10: return v == c;
    case 11: return v != c;
    case 12: return size >= c;
    case 13: return size <= c;
    case 14: return size < infinity;
    default: return !(size < infinity);
  }
}

struct MatchCondition {
  template <class V>
  DYAD_INLINE static auto apply(V x, V y, const Params& p) {
    return condition_holds<V>(p.mode, exact(x, p.x_is_signed), exact(y, p.y_is_signed),
                              exact(p.get<V>(1), p.extra_is_signed));
  }
};

template <bool kTestsY>
struct ReplaceIf {
  template <class V>
  DYAD_INLINE static V apply(V x, V y, const Params& p) {
    const auto tested = kTestsY ? widen(y, p.y_is_signed) : widen(x, p.x_is_signed);
    return select(condition_holds<V>(p.mode, tested, widen(p.get<V>(0), p.extra_is_signed),
                                     widen(p.get<V>(2), p.extra_is_signed)),
                  y, x);
  }
};
struct CompareAndSet : ReplaceIf<true> {};
struct CompareAndReplace : ReplaceIf<false> {};

}  // namespace dyad::detail::ops
