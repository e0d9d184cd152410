// The one loop behind every op and conversion.
#pragma once

#include <ops/convert.h>

#include "cpu/kernels/prefetch.h"
#include "cpu/target.h"

#if DYAD_HAS_VECTORS
#include "cpu/kernels/vector_quotient.h"
#endif

namespace dyad::detail::cpu::DYAD_TARGET {

#if DYAD_HAS_VECTORS
template <class T, size_t N>
using Lanes = Vector<T, N>;

// Two registers of the widest type hide latency, and a long dependency chain takes four where there are 32 to
// use. Short integers fill several when they widen to divide.
DYAD_INLINE constexpr size_t lane_count(int widest, bool has_long_chain) {
  const size_t registers = widest < 4 ? 1 : has_long_chain && kRegisterBytes == 64 ? 4 : 2;
  return registers * kRegisterBytes / static_cast<size_t>(widest);
}

// Fills a group from `count` elements. The lanes past them repeat the first, so they take no rare path.
template <class T, size_t N>
DYAD_INLINE void load_partly(const void* from, size_t count, T (&group)[N]) {
  using V = Vector<T, N>;
  const V filler = Scalar<T>::load(from).value;
#if HWY_TARGET <= HWY_AVX3
  V loaded;
  DYAD_UNROLL
  for (size_t i = 0, done = 0; i < V::kRegisters; ++i, done += V::kLanesPerRegister) {
    const auto mask = hn::FirstN(V::kTag, count > done ? count - done : 0);
    loaded.reg[i] = hn::IfThenElse(mask, hn::MaskedLoad(mask, V::kTag, static_cast<const T*>(from) + done),
                                   filler.reg[i]);
  }
  loaded.store(group);
#else
  filler.store(group);
  __builtin_memcpy(group, from, count * sizeof(T));
#endif
}

template <class T, size_t N>
DYAD_INLINE void store_partly(const T (&group)[N], size_t count, void* to) {
#if HWY_TARGET <= HWY_AVX3
  using V = Vector<T, N>;
  const V v = V::load(group);
  DYAD_UNROLL
  for (size_t i = 0, done = 0; i < V::kRegisters; ++i, done += V::kLanesPerRegister) {
    hn::BlendedStore(v.reg[i], hn::FirstN(V::kTag, count > done ? count - done : 0), V::kTag,
                     static_cast<T*>(to) + done);
  }
#else
  __builtin_memcpy(to, group, count * sizeof(T));
#endif
}

// Runs the kernel itself on a padded copy of the last elements, so they get the body's bits.
template <size_t kXSize, size_t kYSize, size_t kZSize, size_t N>
DYAD_NOINLINE void run_tail(const void* x, const void* y, void* z, size_t count, const Params& params,
                            RowKernel kernel) {
  alignas(kCacheLine) UnsignedOfSize<kXSize> xs[N];
  alignas(kCacheLine) UnsignedOfSize<kYSize> ys[N];
  alignas(kCacheLine) UnsignedOfSize<kZSize> zs[N];
  load_partly(x, count, xs);
  load_partly(y, count, ys);
  kernel(xs, ys, zs, N, {}, params);
  store_partly(zs, count, z);
}
#else
template <class T, size_t N>
using Lanes = Scalar<T>;

DYAD_INLINE constexpr size_t lane_count(int /*widest*/, bool /*has_long_chain*/) { return 1; }
#endif

// Reads an input one group of lanes at a time. A constant is spread over a group, which is then read again
// and again, so that one loop serves both.
template <class V>
class Reader {
 public:
  using VectorGroup = Element<V>[V::kLanes];

  DYAD_INLINE Reader(const void* data, bool constant, int lines_ahead, VectorGroup& group)
      : next_(static_cast<const Element<V>*>(data)),
        stride_(constant ? 0 : V::kLanes),
        ahead_(constant ? 0 : lines_ahead * ptrdiff_t{kCacheLine}) {
    if (constant) {
      V(Scalar<Element<V>>::load(data).value).store(group);
      next_ = group;
    }
  }

  DYAD_INLINE V read() {
    // Only a loop over cached data would notice a jump, so this and streaming are both laid out as rare.
    if (V::kLanes > 1 && __builtin_expect_with_probability(ahead_ != 0, 1, 0.3))
      prefetch_lines<sizeof(V), kIntoL1>(reinterpret_cast<const char*>(next_) + ahead_);
    const V group = V::load(next_);
    next_ += stride_;
    return group;
  }

  [[nodiscard]] DYAD_INLINE const void* position() const { return next_; }

 private:
  const Element<V>* next_;
  size_t stride_;
  ptrdiff_t ahead_;
};

// A RowKernel. Function has the stored types kX, kY and kZ, the lane count kLanes, and apply(x, y, params) on
// lanes of the stored types. It may have try_constant_y, as OpFunction does.
template <class Function>
void run_row(const void* x, const void* y, void* z, size_t count, RowMode mode, const Params& params) {
  constexpr size_t kLanes = Function::kLanes;
  using XLanes = Lanes<Raw<Function::kX>, kLanes>;
  using YLanes = Lanes<Raw<Function::kY>, kLanes>;
  using Z = Raw<Function::kZ>;

  typename Reader<XLanes>::VectorGroup x_group;
  typename Reader<YLanes>::VectorGroup y_group;
  Reader<XLanes> xs(x, mode.constant_x, mode.x_ahead, x_group);
  Reader<YLanes> ys(y, mode.constant_y, mode.y_ahead, y_group);
  const Params local = params;  // Stores to z cannot change a copy, so it can stay in registers.
  Z* out = static_cast<Z*>(z);
  Z* const end = out + count / kLanes * kLanes;

  const auto run = [&](auto next_result) __attribute__((always_inline)) {
    for (; out != end; out += kLanes) {
      const auto result = next_result();
      if constexpr (kLanes > 1) {
        if (__builtin_expect_with_probability(mode.stream_z, 1, 0.3)) {
          result.stream(out);
          continue;
        }
      }
      result.store(out);
    }
  };
  const auto run_on_x = [&](auto function) __attribute__((always_inline)) {
    run([&]() __attribute__((always_inline)) { return function(xs.read()); });
  };
  bool is_done = false;
  if constexpr (requires { Function::try_constant_y(y_group[0], local, run_on_x); })
    is_done = mode.constant_y && out != end && Function::try_constant_y(y_group[0], local, run_on_x);
  if (!is_done)
    run([&]() __attribute__((always_inline)) { return Function::apply(xs.read(), ys.read(), local); });

#if DYAD_HAS_VECTORS
  if (count % kLanes != 0) {
    run_tail<size_of(Function::kX), size_of(Function::kY), sizeof(Z), kLanes>(
        xs.position(), ys.position(), out, count % kLanes, params, run_row<Function>);
  }
#endif
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
