// Sums, products, copies and extremes.
#pragma once

#include <ops/params.h>

namespace dyad::detail::ops {

// Definition with x and y exchanged. It runs Definition's kernels.
template <class Definition>
struct Reversed {};

struct Add {
  DYAD_INLINE static auto apply(auto x, auto y) { return x + y; }
};

struct Subtract {
  DYAD_INLINE static auto apply(auto x, auto y) { return x - y; }
};
using ReverseSubtract = Reversed<Subtract>;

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
using Copy2 = CopyPws;

struct ReplaceNans {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(is_nan(x), y, x); }
};

// Equal floats differ at most in the sign of zero, which their bits then settle.
struct MaxPairwise {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return select(x == y, from_bits<V>(bits_of(x) & bits_of(y)), select(x > y || is_nan(x), x, y));
    } else {
      return max(x, y);
    }
  }
};

struct MinPairwise {
  template <class V>
  DYAD_INLINE static V apply(V x, V y) {
    if constexpr (kIsFloat<V>) {
      return select(x == y, from_bits<V>(bits_of(x) | bits_of(y)), select(x < y || is_nan(x), x, y));
    } else {
      return min(x, y);
    }
  }
};

struct AMaxPairwise {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(magnitude(x) > magnitude(y) || is_nan(x), x, y); }
};

struct AMinPairwise {
  DYAD_INLINE static auto apply(auto x, auto y) { return select(magnitude(x) < magnitude(y) || is_nan(x), x, y); }
};

}  // namespace dyad::detail::ops
