// Every op of the catalogue, and every conversion, on one pack in registers.
#pragma once

#include <ops/traits.h>

#include <loops/cuda/packs.cuh>

#include "cuda/bundle.cuh"
#include "cuda/byte_lanes.h"

namespace dyad::detail::gpu {

template <DType kType>
using NarrowLanes = std::conditional_t<size_of(kType) == 1, ByteLanes<Raw<kType>>, Scalar<Raw<kType>>>;

// Calls function(x, y) on the lanes V of two packs in turn, and joins the results.
template <class V, unsigned kPack = kChunkBytes / sizeof(Element<V>), class Function>
DYAD_DEVICE Chunk map_lanes(Chunk x_chunk, Chunk y_chunk, Function function) {
  constexpr unsigned kCount = kPack / V::kLanes;
  const auto xs = to_pack<V, kCount>(x_chunk);
  const auto ys = to_pack<V, kCount>(y_chunk);
  Pack<decltype(function(V{}, V{})), kCount> zs;
#pragma unroll
  for (unsigned i = 0; i < kCount; ++i) zs.element[i] = function(xs.element[i], ys.element[i]);
  return to_chunk(zs);
}

// The first kPack elements.
template <DType kTo, DType kFrom, unsigned kPack>
DYAD_DEVICE Chunk convert_first(Chunk chunk) {
  using V = std::conditional_t<size_of(kTo) == 1, NarrowLanes<kFrom>, Scalar<Raw<kFrom>>>;
  return map_lanes<V, kPack>(chunk, chunk, [](V v, V /*same*/) { return convert<kTo, kFrom>(v); });
}

// One op on packs of kStored. A short float is computed in float32, half a pack at a time.
template <OpId kId, DType kStored, bool kIsCoarse>
class PackOp {
  static constexpr DType kCompute = is_short_float(kStored) ? DType::Float32 : kStored;
  static constexpr bool kGivesBools = kOp<kId>.family == Family::Bool;
  static constexpr bool kIsHeavy = set_of(kOp<kId>.kernel.cost) == OpSet::Heavy;
  // A heavy op computes a pack's floats side by side, unless they would not fit in registers.
  static constexpr bool kInterleaves = is_float(kCompute) && kIsHeavy && !kOp<kId>.kernel.iterates();
  using T = Raw<kCompute>;
  using V = std::conditional_t<kInterleaves, BundleOf<T>, NarrowLanes<kCompute>>;
  using Z = UnsignedOfSize<kGivesBools ? 1 : size_of(kStored)>;

 public:
  // As a Compute's visit_op.
  template <class Visitor>
  DYAD_DEVICE static void visit(OpChoice op, const Params& given, Chunk xs, Chunk ys, Visitor visitor) {
    const Params params = given;  // A loop then keeps what it needs of them in registers.
    const auto apply = [&](V x, V y) {
      if constexpr (kGivesBools) {
        return to_bytes<V>(DefinitionOf<kId>::apply(x, y, params));
      } else {
        return apply_op<kId, kIsCoarse>(x, y, params);
      }
    };
    const auto use = [&](auto function) {
      visitor(Z{}, [&](Chunk x, Chunk y, int /*count*/) { return on_packs(x, y, function); });
    };
    if constexpr (kHasForm<kId, kCheapPowers> && is_float(kCompute)) {
      using Form = std::conditional_t<kIsCoarse, typename DefinitionOf<kId>::Coarse, DefinitionOf<kId>>;
      const auto use_power = [&](auto power) { use([&](V x, V /*y*/) { return power(x); }); };
      if (op.is_constant[kY] && Form::CheapPowers::try_with(first_of(ys), use_power)) return;
      if constexpr (!kIsCoarse) {
        if (op.is_constant[kX])
          return use([power = Form::with_constant_x(V(first_of(xs)))](V /*x*/, V y) { return power(y); });
      }
    }
    use(apply);
  }

 private:
  DYAD_DEVICE static T first_of(Chunk chunk) {
    return convert<kCompute, kStored>(to_pack<Scalar<Raw<kStored>>>(chunk).element[0]).value;
  }

  template <class Function>
  DYAD_DEVICE static Chunk on_packs(Chunk xs, Chunk ys, Function function) {
    if constexpr (is_short_float(kStored)) {
      constexpr unsigned kHalf = kChunkBytes / sizeof(T);
      // Unrolling gains a heavy op little, unless it is as common as a power.
      constexpr int kUnrolled = kIsHeavy && !kHasForm<kId, kCheapPowers> ? 1 : 2;
      Chunk zs{};
#pragma unroll kUnrolled
      for (int half = 0; half < 2; ++half) {
        Chunk z = map_lanes<V>(convert_first<kCompute, kStored, kHalf>(xs),
                               convert_first<kCompute, kStored, kHalf>(ys), function);
        if constexpr (!kGivesBools) z = convert_first<kStored, kCompute, kHalf>(z);
        zs = kGivesBools ? Chunk{zs.y, z.x, 0, 0} : Chunk{zs.z, zs.w, z.x, z.y};
        xs = {xs.z, xs.w, 0, 0};
        ys = {ys.z, ys.w, 0, 0};
      }
      return zs;
    } else {
      return map_lanes<V>(xs, ys, function);
    }
  }
};

// Picks the op's form for a module of kType: signed or unsigned, and precise or coarse.
template <OpId kId, DType kType, OpSet kSet, class Visitor>
DYAD_DEVICE void visit_form(OpChoice op, const Params& params, Chunk xs, Chunk ys, Visitor visitor) {
  constexpr bool kIsInSet = kSet == OpSet::All || kSet == set_of(kOp<kId>.kernel.cost);
  if constexpr (kIsInSet && is_integer(kType)) {
    constexpr DType kSigned = integer_type(log2_size_of(kType), true);
    if constexpr (kHasKernel<kId, kSigned>) {
      if (op.type == kSigned) return PackOp<kId, kSigned, false>::visit(op, params, xs, ys, visitor);
    }
  } else if constexpr (kIsInSet && kType == DType::Float32 && kHasKernel<kId, kType> &&
                       kHasForm<kId, kCoarse>) {
    if (op.is_coarse) return PackOp<kId, kType, true>::visit(op, params, xs, ys, visitor);
  }
  if constexpr (kIsInSet && kHasKernel < kId, is_short_float(kType) ? DType::Float32 : kType >) {
    PackOp<kId, kType, is_short_float(kType)>::visit(op, params, xs, ys, visitor);
  } else {
    DYAD_UNREACHABLE();
  }
}

// Calls visitor<to, from>() for a conversion of an input to the module's type, or of a result from it. A
// module has code only for those that it can meet. An integer result is never wider than kModule, so its sign
// does not matter.
template <DType kModule, bool kIsInput, class Visitor>
DYAD_DEVICE void visit_conversion(DType other, Visitor visitor) {
  visit(other, [&](auto tag) {
    constexpr DType kOther = decltype(tag)::kValue;
    if constexpr (!is_short_float(kModule) && !share_bits(kModule, kOther) &&
                  (!is_float(kOther) || (is_float(kModule) && size_of(kOther) < size_of(kModule))))
      visitor.template operator()<(kIsInput ? kModule : kOther), (kIsInput ? kOther : kModule)>();
  });
}

}  // namespace dyad::detail::gpu
