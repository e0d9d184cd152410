// Sums, products, copies and extremes.
#pragma once

#include <ops/params.h>

namespace dyad::detail::ops {

struct Add {
  DYAD_INLINE static auto apply(auto x, auto y) { return x + y; }
};

struct Subtract {
  DYAD_INLINE static auto apply(auto x, auto y) { return x - y; }
};

struct Multiply {
  DYAD_INLINE static auto apply(auto x, auto y) { return x * y; }
};

struct SquaredSubtract {
  DYAD_INLINE static auto apply(auto x, auto y) { return (x - y) * (x - y); }
};

struct Axpy {
  template <class V>
  DYAD_INLINE static V apply(V x, V y, const Params& p) {
    if constexpr (kIsFloat<V>) {
      return fma(p.get<V>(0), x, y);
    } else {
      return p.get<V>(0) * x + y;
    }
  }
};

struct CopyPws {
  DYAD_INLINE static auto apply(auto /*x*/, auto y) { return y; }
};

struct ReplaceNans {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(is_nan(x), y, x); }
};

// The two orders of max or min disagree for zeros of both signs, and their bits then settle it.
struct MaxPairwise {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return select(unordered(x, y), V(kNaN), from_bits<V>(bits_of(max(x, y)) & bits_of(max(y, x))));
    } else {
      return max(x, y);
    }
  }
};

struct MinPairwise {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return select(unordered(x, y), V(kNaN), from_bits<V>(bits_of(min(x, y)) | bits_of(min(y, x))));
    } else {
      return min(x, y);
    }
  }
};

struct AMaxPairwise {
  DYAD_INLINE static auto apply(auto x, auto y) {
    return select(magnitude(x) > magnitude(y) || is_nan(x), x, y);
  }
};

struct AMinPairwise {
  DYAD_INLINE static auto apply(auto x, auto y) {
    return select(magnitude(x) < magnitude(y) || is_nan(x), x, y);
  }
};

}  // namespace dyad::detail::ops
