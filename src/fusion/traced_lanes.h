// The lane vocabulary, bound to a type that computes nothing and records what an op does with it.
#pragma once

#include <ops/lanes/scalar.h>

#include "fusion/trace.h"

namespace dyad::detail::tracing {

// An op makes lanes from bare numbers, so the trace cannot travel with its operands.
inline thread_local TraceBuilder* builder = nullptr;

[[gnu::noinline]] inline int record(Code code, DType type, DType result, int a, int b = -1, int c = -1) {
  return builder->add({code, type, result, {a, b, c}});
}

struct Mask {
  int node;

  friend Mask operator&&(Mask a, Mask b) {
    return {record(Code::And, DType::Bool, DType::Bool, a.node, b.node)};
  }
  friend Mask operator||(Mask a, Mask b) {
    return {record(Code::Or, DType::Bool, DType::Bool, a.node, b.node)};
  }
  friend Mask operator!=(Mask a, Mask b) {
    return {record(Code::Xor, DType::Bool, DType::Bool, a.node, b.node)};
  }
  friend Mask operator!(Mask a) { return {record(Code::Not, DType::Bool, DType::Bool, a.node)}; }

  // Ops ask these two whether they may take their usual path. They may, and the question becomes a guard.
  friend bool all(Mask a) {
    builder->require(a.node);
    return true;
  }
  friend bool any(Mask a) { return !all(!a); }
};

template <class T>
struct Traced {
  using Element = T;
  template <class U>
  using With = Traced<U>;
  static constexpr size_t kLanes = 2;  // An op may skip work for one lane that several would need.
  static constexpr DType kType = lane_type(kDType<T>);

  int node;

  Traced() = default;
  template <class U, class = std::enable_if_t<std::is_arithmetic_v<U>>>
  Traced(U number) {  // NOLINT: constants convert
    const auto lane = static_cast<TypeOf<kType>>(static_cast<T>(number));
    node = builder->constant(kType, ieee::bit_cast<UnsignedOfSize<sizeof lane>>(lane));
  }

  static Traced of_node(int node) {
    Traced lanes;
    lanes.node = node;
    return lanes;
  }
  // A narrow integer's lane may have got bits beyond its type.
  static Traced wrapping(int node) {
    return of_node(sizeof(T) < 4 ? builder->wrapped(node, kDType<T>) : node);
  }
  static int compute(Code code, int a, int b = -1, int c = -1) { return record(code, kType, kType, a, b, c); }
  static Mask compare(Code code, Traced a, Traced b) {
    return {record(code, kType, DType::Bool, a.node, b.node)};
  }

  friend Traced operator+(Traced a, Traced b) { return wrapping(compute(Code::Add, a.node, b.node)); }
  friend Traced operator-(Traced a, Traced b) { return wrapping(compute(Code::Subtract, a.node, b.node)); }
  friend Traced operator*(Traced a, Traced b) { return wrapping(compute(Code::Multiply, a.node, b.node)); }
  friend Traced operator/(Traced a, Traced b) { return of_node(compute(Code::Divide, a.node, b.node)); }

  friend Traced operator&(Traced a, Traced b) { return of_node(compute(Code::And, a.node, b.node)); }
  friend Traced operator|(Traced a, Traced b) { return of_node(compute(Code::Or, a.node, b.node)); }
  friend Traced operator^(Traced a, Traced b) { return of_node(compute(Code::Xor, a.node, b.node)); }
  friend Traced operator~(Traced a) { return a ^ Traced(-1); }
  friend Traced operator<<(Traced a, Traced count) {
    return wrapping(compute(Code::ShiftLeft, a.node, count.node));
  }
  friend Traced operator>>(Traced a, Traced count) {
    return of_node(compute(Code::ShiftRight, a.node, count.node));
  }

  friend Mask operator==(Traced a, Traced b) { return compare(Code::Equal, a, b); }
  friend Mask operator!=(Traced a, Traced b) { return !compare(Code::Equal, a, b); }
  friend Mask operator<(Traced a, Traced b) { return compare(Code::Less, a, b); }
  friend Mask operator<=(Traced a, Traced b) { return compare(Code::LessOrEqual, a, b); }
  friend Mask operator>(Traced a, Traced b) { return compare(Code::Less, b, a); }
  friend Mask operator>=(Traced a, Traced b) { return compare(Code::LessOrEqual, b, a); }

  friend Traced select(Mask mask, Traced a, Traced b) {
    return of_node(compute(Code::Select, a.node, b.node, mask.node));
  }
  friend Traced min(Traced a, Traced b) { return of_node(compute(Code::Min, a.node, b.node)); }
  friend Traced max(Traced a, Traced b) { return of_node(compute(Code::Max, a.node, b.node)); }

  friend Traced fma(Traced a, Traced b, Traced c) {
    return of_node(compute(Code::Fma, a.node, b.node, c.node));
  }
  friend Traced sqrt(Traced a) { return of_node(compute(Code::Sqrt, a.node)); }
  friend Traced abs(Traced a) { return of_node(compute(Code::Abs, a.node)); }
  friend Traced trunc(Traced a) { return of_node(compute(Code::Trunc, a.node)); }
  friend Traced floor(Traced a) { return of_node(compute(Code::Floor, a.node)); }
  friend Traced inverse_of_ordinary(Traced a) { return of_node(compute(Code::InverseOfOrdinary, a.node)); }

  friend Traced quotient(Traced a, Traced b) {
    const Mask is_special = std::is_signed_v<T> ? b == 0 || b == -1 : b == 0;
    return select(is_special, a * b, a / select(is_special, 1, b));
  }
};

template <class T>
  requires std::is_floating_point_v<T>
Mask unordered(Traced<T> a, Traced<T> b) {
  return Traced<T>::compare(Code::Unordered, a, b);
}

template <int kCount, class T>
Traced<T> shift_left(Traced<T> v) {
  return v << kCount;
}
template <int kCount, class T>
Traced<T> shift_right(Traced<T> v) {
  return v >> kCount;
}

template <class U, class T>
Traced<U> reinterpret(Traced<T> v) {
  return std::is_same_v<U, T> ? Traced<U>::of_node(v.node) : Traced<U>::wrapping(v.node);
}

template <class U, class T>
Traced<U> cast(Traced<T> v) {
  constexpr DType kFrom = Traced<T>::kType;
  constexpr DType kTo = Traced<U>::kType;
  const int node = share_bits(kFrom, kTo) ? v.node : record(Code::Convert, kFrom, kTo, v.node);
  const bool is_in_range =
      std::is_same_v<U, T> || std::is_floating_point_v<T> || (sizeof(T) < sizeof(U) && std::is_unsigned_v<T>);
  return is_in_range ? Traced<U>::of_node(node) : Traced<U>::wrapping(node);
}

template <class V>
Traced<uint8_t> to_bytes(Mask mask) {
  return select(mask, Traced<uint8_t>(1), 0);
}

template <class T, class Index>
Traced<T> lookup(const T (&table)[32], Traced<Index> index) {
  const int node = cast<uint32_t>(index & 31).node;
  return Traced<T>::of_node(builder->add(
      {Code::Lookup, DType::UInt32, kDType<T>, {node, -1, -1}, reinterpret_cast<uintptr_t>(table)}));
}

template <class Function, class T>
Traced<T> each_lane(Function /*function*/, Traced<T> a, Traced<T> /*b*/) {
  builder->give_up();
  return a;
}

// A Traced<uint16_t> that these two make or take has lanes of Float16.
inline Traced<float> from_half(Traced<uint16_t> v) {
  return Traced<float>::of_node(record(Code::Convert, DType::Float16, DType::Float32, v.node));
}
inline Traced<uint16_t> to_half(Traced<float> v) {
  return Traced<uint16_t>::of_node(record(Code::Convert, DType::Float32, DType::Float16, v.node));
}

}  // namespace dyad::detail::tracing
