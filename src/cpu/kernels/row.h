// The one loop behind every op and conversion.
#pragma once

#include <ops/convert.h>

#include "cpu/kernels/prefetch.h"
#include "cpu/target.h"

#if DYAD_HAS_VECTORS
#include "cpu/kernels/constant_divisor.h"
#include "cpu/kernels/vector_quotient.h"
#endif

namespace dyad::detail::cpu::DYAD_TARGET {

#if DYAD_HAS_VECTORS
template <class T, size_t N>
using Lanes = Vector<T, N>;

// Two registers of the widest type hide latency, and a long dependency chain takes four where there are 32 to
// use. Short integers fill several when they widen to divide.
DYAD_INLINE constexpr size_t batch_size(int widest, bool has_long_chain) {
  const size_t registers = widest < 4 ? 1 : has_long_chain && kRegisterBytes == 64 ? 4 : 2;
  return registers * kRegisterBytes / static_cast<size_t>(widest);
}

// Fills a batch from `count` elements. The lanes past them repeat the first, so they take no rare path.
template <class T, size_t N>
DYAD_INLINE void load_partly(const void* from, size_t count, T (&batch)[N]) {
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
  loaded.store(batch);
#else
  filler.store(batch);
  __builtin_memcpy(batch, from, count * sizeof(T));
#endif
}

template <class T, size_t N>
DYAD_INLINE void store_partly(const T (&batch)[N], size_t count, void* to) {
#if HWY_TARGET <= HWY_AVX3
  using V = Vector<T, N>;
  const V v = V::load(batch);
  DYAD_UNROLL
  for (size_t i = 0, done = 0; i < V::kRegisters; ++i, done += V::kLanesPerRegister) {
    hn::BlendedStore(v.reg[i], hn::FirstN(V::kTag, count > done ? count - done : 0), V::kTag,
                     static_cast<T*>(to) + done);
  }
#else
  __builtin_memcpy(to, batch, count * sizeof(T));
#endif
}

// Runs the kernel itself on a padded copy of the last elements, so they get the body's bits.
template <size_t kXSize, size_t kYSize, size_t kZSize, size_t N>
DYAD_OUTLINE void run_tail(const void* x, const void* y, void* z, size_t count, const Params& params,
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

DYAD_INLINE constexpr size_t batch_size(int /*widest*/, bool /*has_long_chain*/) { return 1; }
#endif

// Walks an input batch by batch. A constant is a batch that it never leaves.
template <class V>
class Reader {
 public:
  using Batch = Element<V>[V::kLanes];

  DYAD_INLINE Reader(const void* data, bool constant, int lines_ahead, Batch& batch)
      : next_(static_cast<const Element<V>*>(data)),
        step_(constant ? 0 : V::kLanes),
        ahead_(constant ? 0 : lines_ahead * ptrdiff_t{kCacheLine}) {
    if (constant) {
      V(Scalar<Element<V>>::load(data).value).store(batch);
      next_ = batch;
    }
  }

  DYAD_INLINE V read() {
    // Only a loop over cached data would notice a jump, so this and streaming are both laid out as rare.
    if (V::kLanes > 1 && __builtin_expect_with_probability(ahead_ != 0, 1, 0.3))
      prefetch_lines<sizeof(V), kIntoL1>(reinterpret_cast<const char*>(next_) + ahead_);
    const V batch = V::load(next_);
    next_ += step_;
    return batch;
  }

  [[nodiscard]] DYAD_INLINE const void* position() const { return next_; }

 private:
  const Element<V>* next_;
  size_t step_;
  ptrdiff_t ahead_;
};

// A RowKernel. Function has the stored types kX, kY and kZ, the lane count kBatch, kDividesIntegers,
// kIsFloatPower, and apply(x, y, params) on lanes of the stored types.
template <class Function>
void run_row(const void* x, const void* y, void* z, size_t count, RowMode mode, const Params& params) {
  constexpr size_t kBatch = Function::kBatch;
  using XLanes = Lanes<Raw<Function::kX>, kBatch>;
  using YLanes = Lanes<Raw<Function::kY>, kBatch>;
  using Z = Raw<Function::kZ>;

  typename Reader<XLanes>::Batch x_batch;
  typename Reader<YLanes>::Batch y_batch;
  Reader<XLanes> xs(x, mode.constant_x, mode.x_ahead, x_batch);
  Reader<YLanes> ys(y, mode.constant_y, mode.y_ahead, y_batch);
  const Params local = params;  // stores to z cannot change a copy
  Z* out = static_cast<Z*>(z);
  Z* const end = out + count / kBatch * kBatch;

  const auto run = [&](auto next_result) __attribute__((always_inline)) {
    for (; out != end; out += kBatch) {
      const auto result = next_result();
      if constexpr (kBatch > 1) {
        if (__builtin_expect_with_probability(mode.stream_z, 1, 0.3)) {
          result.stream(out);
          continue;
        }
      }
      result.store(out);
    }
  };
#if DYAD_HAS_VECTORS
  if constexpr (Function::kDividesIntegers) {
    if (mode.constant_y && y_batch[0] >= 2 && out != end) {
      const ConstantDivisor<YLanes> divisor(y_batch[0]);
      run([&]() __attribute__((always_inline)) { return Function::Definition::apply(xs.read(), divisor); });
    }
  }
#endif
  if constexpr (Function::kIsFloatPower) {
    if (mode.constant_y) {
      use_cheap_power(
          y_batch[0], [&](auto power) __attribute__((always_inline)) {
            run([&]() __attribute__((always_inline)) { return power(xs.read()); });
          });
    }
  }
  run([&]() __attribute__((always_inline)) { return Function::apply(xs.read(), ys.read(), local); });

#if DYAD_HAS_VECTORS
  if (count % kBatch != 0) {
    run_tail<size_of(Function::kX), size_of(Function::kY), sizeof(Z), kBatch>(
        xs.position(), ys.position(), out, count % kBatch, params, run_row<Function>);
  }
#endif
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
