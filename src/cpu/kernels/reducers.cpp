// The kernels of reductions. They share no code with other instruction sets, so they avoid std::min and such.
#include "cpu/kernels/totals.h"
#include "cpu/reducer.h"

namespace dyad::detail::cpu::DYAD_TARGET {
namespace {

DYAD_INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

// Combines kCount values, neighbours first.
template <class Op, int64_t kCount>
DYAD_INLINE auto tree(const auto& at, int64_t first = 0) {
  if constexpr (kCount == 1) {
    return at(first);
  } else {
    const auto a = tree<Op, kCount / 2>(at, first);
    return Op::apply(a, tree<Op, kCount / 2>(at, first + kCount / 2));
  }
}

// MaxPairwise and MinPairwise spend most of their time on NaNs and zeros. Of many floats, it is quicker to
// find the extreme, its sign and any NaN apart. A maximum is negative only if all are, and a minimum if any
// is.
template <bool kIsMax, class V>
struct Extreme {
  V value;
  Signed<V> signs;
  decltype(is_nan(value)) are_numbers;

  // max and min give b if that is a NaN, so one comparison checks both.
  DYAD_INLINE static Extreme of(V a, V b) {
    if constexpr (kIsMax) return {max(a, b), bits_of(a) & bits_of(b), a <= max(a, b)};
    return {min(a, b), bits_of(a) | bits_of(b), min(a, b) <= a};
  }
  DYAD_INLINE static Extreme apply(Extreme a, Extreme b) {
    if constexpr (kIsMax) return {max(a.value, b.value), a.signs & b.signs, a.are_numbers && b.are_numbers};
    return {min(a.value, b.value), a.signs | b.signs, a.are_numbers && b.are_numbers};
  }
  [[nodiscard]] DYAD_INLINE V result() const {
    return select(are_numbers, flip_sign(abs(value), from_bits<V>(signs)), V(kNaN));
  }
};

template <OpId kId, class T>
class Kernels {
  using Op = DefinitionOf<kId>;
  using V = Lanes<T, lane_count(sizeof(T), false) / (DYAD_HAS_VECTORS ? 2 : 1)>;  // It is one register.
  static constexpr int64_t kLanes = V::kLanes, kSize = sizeof(T), kVectorBytes = kLanes * kSize;
  static constexpr bool kIsFloatExtreme =
      kIsFloat<V> && (kId == OpId::MaxPairwise || kId == OpId::MinPairwise);
  static constexpr bool kTakesAnyOrder = !kIsFloat<V> || kIsFloatExtreme;  // Only rounding makes it matter.

 public:
  static void across(const Lines& given, uint64_t identity_bits, char* results) {
    const V identity = Scalar<T>::load(&identity_bits).value;
    const Lines lines = given;  // Stores cannot change a copy, so it can stay in registers.
    const char* first = lines.data;
    int64_t left = lines.count;
    for (; left >= kLinesCombined; left -= kLinesCombined) {
      combine_lines(lines, results, identity,
                    [&](int64_t line, auto load) { return load(first + line * lines.pitch); });
      first += kLinesCombined * lines.pitch;
      results += lines.length * kSize;
    }
    if (left == 0) return;
    combine_lines(lines, results, identity, [&](int64_t line, auto load) {
      return line < left ? load(first + line * lines.pitch) : identity;
    });
  }

#if DYAD_HAS_VECTORS
  static void along(const Lines& all, uint64_t identity_bits, char* results) {
    const V identity = Scalar<T>::load(&identity_bits).value;
    if (all.length <= kLanes || (all.length <= kShortLineVectors * kLanes && all.count >= kLanes / 2))
      return along_short(all, identity, results);
    if (all.count == 1 && all.length <= kLanes * kLanes) return along_one(all, identity, results);
    along_in_rounds(all, identity, results);
  }

  // A single line of a few vectors stays in registers.
  static void along_one(const Lines& line, V identity, char* result) {
    const V partial = totals_of_part(line.data, line.length, identity);
    FirstLanes<V>(1).store(Op::apply(totals<Op, V>([&](int64_t /*i*/) { return partial; }), identity),
                           result);
  }

  // Each round makes the lines kLanes times shorter, until they are best taken side by side.
  [[gnu::noinline]] static void along_in_rounds(const Lines& all, V identity, char* results) {
    constexpr int64_t kRoom = kLongestReducedLine / kLanes + kLanes * kLanes;
    alignas(kCacheLine) char partial[(kRoom + kLanes) * kSize];
    const int64_t fitting = kRoom / (kTakesAnyOrder ? kLanes : vectors_for(vectors_for(all.length)) * kLanes);
    const int64_t batch = fitting < kLanes ? fitting : fitting / kLanes * kLanes;
    for (int64_t done = 0; done < all.count; done += batch) {
      Lines lines = all;
      lines.data += done * all.pitch;
      lines.count = least(batch, all.count - done);
      do {
        lines = shortened(lines, identity, partial);
      } while (lines.length > (lines.count >= kLanes / 2 ? kShortLineVectors : 1) * kLanes);
      along_short(lines, identity, results + done * kSize);
    }
  }
#else
  static void along(const Lines& lines, uint64_t identity_bits, char* results) {
    const V identity = Scalar<T>::load(&identity_bits);
    char partial[kLongestReducedLine / kLinesCombined * kSize];
    for (int64_t line = 0; line < lines.count; ++line) {
      // Elements are lines of one element.
      Lines elements{lines.data + line * lines.pitch, kSize, 1, lines.length};
      for (; elements.count > kLinesCombined; elements.count = (elements.count - 1) / kLinesCombined + 1) {
        across(elements, identity_bits, partial);
        elements.data = partial;
      }
      combine([&](int64_t i) {
        return i < elements.count ? V::load(elements.data + i * kSize) : identity;
      }).store(results + line * kSize);
    }
  }
#endif

 private:
  template <int64_t kCount = kLinesCombined>
  DYAD_INLINE static V combine(const auto& at) {
    if constexpr (kIsFloatExtreme) {
      using Parts = Extreme<kId == OpId::MaxPairwise, V>;
      return tree<Parts, kCount / 2>([&](int64_t i) __attribute__((always_inline)) {
               return Parts::of(at(2 * i), at(2 * i + 1));
             })
          .result();
    } else if constexpr (kId == OpId::Add && kIsFloat<V>) {
      return tree<Op, kCount>(at) + V(0);
    } else {
      return tree<Op, kCount>(at);
    }
  }

  DYAD_INLINE static void combine_lines(const Lines& lines, char* results, [[maybe_unused]] V identity,
                                        const auto& from_line) {
    const auto whole_vector = [&](int64_t at) __attribute__((always_inline)) {
      combine([&](int64_t line) __attribute__((always_inline)) {
        return from_line(line, [&](const char* start) { return V::load(start + at); });
      }).store(results + at);
    };
    const int64_t bytes = lines.length * kSize;
    int64_t at = 0;
    if (kLanes > 1 && lines.bytes_ahead != 0) {
      for (; at + int64_t{kCacheLine} <= bytes; at += int64_t{kCacheLine}) {
        DYAD_UNROLL
        for (int64_t line = 0; line < kLinesCombined; ++line) {
          from_line(line, [&](const char* start) {
            prefetch_lines<kCacheLine, kIntoL2>(start + at + lines.bytes_ahead);
            return identity;
          });
        }
        for (int64_t part = 0; part < int64_t{kCacheLine}; part += kVectorBytes) whole_vector(at + part);
      }
    }
    for (; at + kVectorBytes <= bytes; at += kVectorBytes) whole_vector(at);
#if DYAD_HAS_VECTORS
    if (at == bytes) return;
    const FirstLanes<V> rest((bytes - at) / kSize);
    rest.store(combine([&](int64_t line) __attribute__((always_inline)) {
                 return from_line(line, [&](const char* start) { return rest.load(start + at, identity); });
               }),
               results + at);
#endif
  }

#if DYAD_HAS_VECTORS
  static constexpr int64_t kShortLineVectors = 4;

  DYAD_INLINE static int64_t vectors_for(int64_t length) { return (length + kLanes - 1) / kLanes; }

  // Takes kLanes lines at a time, so that each lane ends up with a line's result.
  static void along_short(const Lines& given, V identity, char* results) {
    const Lines lines = given;
    const int64_t whole = lines.length / kLanes;
    const FirstLanes<V> rest(lines.length % kLanes);
    const auto of_lines = [&](auto start_of) __attribute__((always_inline)) {
      // Gives use(vector_at), where vector_at(line) is vector i of that line.
      const auto with_vectors = [&](int64_t i, auto use) __attribute__((always_inline)) {
        if (i == whole)
          return use([&](int64_t line) { return rest.load(start_of(line) + i * kVectorBytes, identity); });
        return use([&](int64_t line) { return V::load(start_of(line) + i * kVectorBytes); });
      };
      if constexpr (kTakesAnyOrder) {
        V so_far[kLanes];
        with_vectors(0, [&](auto vector_at) __attribute__((always_inline)) {
          DYAD_UNROLL
          for (int64_t line = 0; line < kLanes; ++line) so_far[line] = vector_at(line);
        });
        for (int64_t i = 1; i * kLanes < lines.length; ++i) {
          with_vectors(i, [&](auto vector_at) __attribute__((always_inline)) {
            DYAD_UNROLL
            for (int64_t line = 0; line < kLanes; ++line)
              so_far[line] = Op::apply(so_far[line], vector_at(line));
          });
        }
        return totals<Op, V>([&](int64_t line) { return so_far[line]; });
      } else {
        V halves[2] = {identity, identity};
        for (int64_t i = 0; i * kLanes < lines.length; ++i) {
          const V part = with_vectors(
              i, [](auto vector_at) __attribute__((always_inline)) { return totals<Op, V>(vector_at); });
          i < 2 ? halves[0] = Op::apply(halves[0], part) : halves[1] = Op::apply(halves[1], part);
        }
        return Op::apply(halves[0], halves[1]);
      }
    };
    const char* first = lines.data;
    int64_t left = lines.count;
    for (; left >= kLanes; left -= kLanes, first += kLanes * lines.pitch, results += kVectorBytes)
      of_lines([&](int64_t line) { return first + line * lines.pitch; }).store(results);
    if (left > 0) {
      FirstLanes<V>(left).store(
          of_lines([&](int64_t line) { return first + least(line, left - 1) * lines.pitch; }), results);
    }
  }

  // `partial` may be where the lines are.
  static Lines shortened(const Lines& lines, V identity, char* partial) {
    if constexpr (kTakesAnyOrder) {
      for (int64_t i = 0; i < lines.count; ++i) {
        in_any_order(lines.data + i * lines.pitch, lines.length, lines.bytes_ahead, identity)
            .store(partial + i * kVectorBytes);
      }
      return {partial, kVectorBytes, kLanes, lines.count};
    } else {
      const int64_t totals = vectors_for(lines.length);
      if (lines.length % kLanes == 0 && lines.pitch == lines.length * kSize) {
        total_each_vector(lines.data, lines.length * lines.count, lines.bytes_ahead, identity, partial);
        return {partial, totals * kSize, totals, lines.count};
      }
      // Each line is filled up with the identity.
      const int64_t padded = vectors_for(totals) * kLanes;
      for (int64_t i = 0; i < lines.count; ++i) {
        total_each_vector(lines.data + i * lines.pitch, lines.length, lines.bytes_ahead, identity,
                          partial + i * padded * kSize);
      }
      return {partial, padded * kSize, padded, lines.count};
    }
  }

  DYAD_INLINE static void total_each_vector(const char* data, int64_t length, int64_t bytes_ahead, V identity,
                                            char* results) {
    for (; length >= kLanes * kLanes; length -= kLanes * kLanes) {
      if (bytes_ahead != 0) prefetch_lines<kLanes * kVectorBytes, kIntoL1>(data + bytes_ahead);
      totals<Op, V>([&](int64_t i) { return V::load(data + i * kVectorBytes); }).store(results);
      data += kLanes * kVectorBytes;
      results += kVectorBytes;
    }
    if (length > 0) totals_of_part(data, length, identity).store(results);
  }

  // Gives the total of each vector of up to kLanes of them.
  DYAD_INLINE static V totals_of_part(const char* data, int64_t length, V identity) {
    const int64_t whole = length / kLanes;
    const V last = length % kLanes == 0
                       ? identity
                       : FirstLanes<V>(length % kLanes).load(data + whole * kVectorBytes, identity);
    return totals<Op, V>([&](int64_t i) {
      return i < whole ? V::load(data + i * kVectorBytes) : i == whole ? last : identity;
    });
  }

  // The line has more than a vector.
  DYAD_INLINE static V in_any_order(const char* data, int64_t length, int64_t bytes_ahead, V identity) {
    constexpr int64_t kVectors = 16;
    V result = V::load(data);
    for (data += kVectorBytes, length -= kLanes; length >= kVectors * kLanes; length -= kVectors * kLanes) {
      if (bytes_ahead != 0) prefetch_lines<kVectors * kVectorBytes, kIntoL1>(data + bytes_ahead);
      result =
          Op::apply(result, combine<kVectors>([&](int64_t i) { return V::load(data + i * kVectorBytes); }));
      data += kVectors * kVectorBytes;
    }
    for (; length >= 4 * kLanes; length -= 4 * kLanes, data += 4 * kVectorBytes)
      result = Op::apply(result, combine<4>([&](int64_t i) { return V::load(data + i * kVectorBytes); }));
    for (; length >= kLanes; length -= kLanes, data += kVectorBytes)
      result = Op::apply(result, V::load(data));
    return length == 0 ? result : Op::apply(result, FirstLanes<V>(length).load(data, identity));
  }
#endif
};

template <class T>
int64_t search(const char* line, int64_t length, const char* wanted_element, int64_t bytes_ahead) {
  const Scalar<T> wanted = Scalar<T>::load(wanted_element);
  const auto first_that = [&](auto passes) __attribute__((always_inline)) {
    using V = Lanes<T, 2 * lane_count(sizeof(T), false)>;
    int64_t at = 0;
    for (; at + int64_t{V::kLanes} <= length; at += int64_t{V::kLanes}) {
      if (V::kLanes > 1 && bytes_ahead != 0)
        prefetch_lines<sizeof(V), kIntoL1>(line + at * sizeof(T) + bytes_ahead);
      if (any(passes(V::load(line + at * sizeof(T))))) break;
    }
    while (at < length && !any(passes(Scalar<T>::load(line + at * sizeof(T))))) ++at;
    return at;
  };
  if (std::is_floating_point_v<T> && any(is_nan(wanted))) return first_that([](auto x) { return is_nan(x); });
  return first_that([&]<class V>(V x) { return x == V(wanted.value); });
}

template <OpId kId, class T>
constexpr Reducer kReducer{Kernels<kId, T>::along, Kernels<kId, T>::across, search<T>};

template <OpId kId>
Reducer reducer_for(DType type) {
  if (type == DType::Float32) return kReducer<kId, float>;
  if (type == DType::Float64) return kReducer<kId, double>;
  if constexpr (kId == OpId::MaxPairwise || kId == OpId::MinPairwise) {
    if (type == DType::Int32) return kReducer<kId, int32_t>;
    if (type == DType::UInt32) return kReducer<kId, uint32_t>;
    if (type == DType::Int64) return kReducer<kId, int64_t>;
  }
  DYAD_ASSERT(size_of(type) == 8);
  return kReducer<kId, uint64_t>;
}

}  // namespace

Reducer find_reducer(OpId op, DType type) {
  switch (op) {
    case OpId::Add: return reducer_for<OpId::Add>(type);
    case OpId::Multiply: return reducer_for<OpId::Multiply>(type);
    case OpId::MaxPairwise: return reducer_for<OpId::MaxPairwise>(type);
    case OpId::MinPairwise: return reducer_for<OpId::MinPairwise>(type);
    default: DYAD_UNREACHABLE();
  }
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
