// The kernels that only fused calls use: chains, and the choice that Where makes.
#include "cpu/kernels/row.h"

namespace dyad::detail::cpu::DYAD_TARGET {
namespace {

template <class T>
void select_row(Elements condition, Elements x, Elements y, void* z, size_t count) {
  const auto at = [](Elements elements, size_t index, size_t size) __attribute__((always_inline)) {
    return elements.data + (elements.is_constant ? 0 : index * size);
  };
  size_t done = 0;
#if DYAD_HAS_VECTORS
  using V = Lanes<T, lane_count(sizeof(T), false)>;
  using Flags = Lanes<uint8_t, V::kLanes>;
  typename Reader<Flags>::VectorGroup flag_group;
  typename Reader<V>::VectorGroup x_group;
  typename Reader<V>::VectorGroup y_group;
  Reader<Flags> flags(condition.data, condition.is_constant, condition.lines_ahead, flag_group);
  Reader<V> xs(x.data, x.is_constant, x.lines_ahead, x_group);
  Reader<V> ys(y.data, y.is_constant, y.lines_ahead, y_group);
  for (; done + V::kLanes <= count; done += V::kLanes)
    select(cast<T>(flags.read()) == 0, ys.read(), xs.read()).store(static_cast<T*>(z) + done);
#endif
  for (; done < count; ++done)
    Scalar<T>::load(at(*at(condition, done, 1) != 0 ? x : y, done, sizeof(T)))
        .store(static_cast<T*>(z) + done);
}

#if DYAD_HAS_VECTORS
// A group has enough registers to repay choosing a link's code.
constexpr size_t kGroupRegisters = 8;
static_assert(kChainGroup * sizeof(float) % (kGroupRegisters * kRegisterBytes) == 0);

template <DType kType>
class Group {
  using T = Raw<kType>;
  using Register = Vector<T, kRegisterBytes / sizeof(T)>;

 public:
  static constexpr size_t kLanes = kGroupRegisters * Register::kLanes;

  // `first` is the group's position in the block.
  DYAD_INLINE void run(const Link& link, const LinkOperands& operands, size_t first) {
    if (link.from != Link::kNowhere) load(link.loaded, operands.from, first);
    change(link, operands.b, first);
    if (link.to != Link::kNowhere) store(operands.to, first);
  }

 private:
  DYAD_INLINE void load(DType type, const Elements& from, size_t first) {
    const auto take = [](Register /*a*/, Register lanes) __attribute__((always_inline)) { return lanes; };
    if constexpr (kType == DType::Float32) {
      if (type != kType) [[unlikely]] {
        return type == DType::Float16 ? combine<DType::Float16>(from, first, take)
                                      : combine<DType::BFloat16>(from, first, take);
      }
    }
    combine<kType>(from, first, take);
  }

  DYAD_INLINE void change(const Link& link, const Elements& b, size_t first) {
    if (link.change == Link::Change::Compute) [[likely]] {
      visit_arithmetic<kType>(link.arithmetic, *link.params,
                              [&](auto function)
                                  __attribute__((always_inline)) { combine<kType>(b, first, function); });
    } else if (link.change == Link::Change::ComputeOnA) {
      visit_arithmetic<kType>(
          link.arithmetic, *link.params, [&](auto function) __attribute__((always_inline)) {
            update([&](Register a, size_t /*i*/) __attribute__((always_inline)) { return function(a, a); });
          });
    } else if constexpr (kType == DType::Float32) {
      if (link.change == Link::Change::RoundToFloat16) round<DType::Float16>();
      if (link.change == Link::Change::RoundToBFloat16) round<DType::BFloat16>();
    }
  }

  template <class Function>
  DYAD_INLINE void update(Function function) {
    DYAD_UNROLL
    for (size_t i = 0; i < kGroupRegisters; ++i) {
      Register one;
      one.reg[0] = a_.reg[i];
      a_.reg[i] = function(one, i).reg[0];
    }
  }

  template <DType kStored, class Function>
  DYAD_INLINE void combine(const Elements& b, size_t first, Function function) {
    using Stored = Vector<Raw<kStored>, Register::kLanes>;
    if (b.is_constant) {
      const Register constant = convert<kType, kStored>(Stored(Scalar<Raw<kStored>>::load(b.data).value));
      return update([&](Register a, size_t /*i*/)
                        __attribute__((always_inline)) { return function(a, constant); });
    }
    constexpr size_t kBytes = Register::kLanes * size_of(kStored);
    const char* const data = b.data + first * size_of(kStored);
    if (b.lines_ahead != 0)
      prefetch_burst<kGroupRegisters * kBytes>(data + b.lines_ahead * ptrdiff_t{kCacheLine});
    update([&](Register a, size_t i) __attribute__((always_inline)) {
      return function(a, convert<kType, kStored>(Stored::load(data + i * kBytes)));
    });
  }

  template <DType kShort>
  DYAD_INLINE void round() {
    update([](Register a, size_t /*i*/)
               __attribute__((always_inline)) { return convert<kType, kShort>(convert<kShort, kType>(a)); });
  }

  DYAD_INLINE void store(const Elements& b, size_t first) const {
    if (b.streams) return a_.stream(b.data + first * sizeof(T));
    a_.store(b.data + first * sizeof(T));
  }

  Vector<T, kLanes> a_ = 0;
};

template <DType kType>
void run_chain(const Link* links, const LinkOperands* operands, size_t link_count, size_t count) {
  for (size_t done = 0; done < count; done += Group<kType>::kLanes) {
    Group<kType> group;
    for (size_t i = 0; i < link_count; ++i) group.run(links[i], operands[i], done);
  }
}
#endif

}  // namespace

SelectKernel find_select(int element_size) {
  switch (element_size) {
    case 1: return select_row<uint8_t>;
    case 2: return select_row<uint16_t>;
    case 4: return select_row<uint32_t>;
    default: return select_row<uint64_t>;
  }
}

ChainKernel find_chain([[maybe_unused]] DType type) {
#if DYAD_HAS_VECTORS
  if (type == DType::Float32) return run_chain<DType::Float32>;
  if (type == DType::Float64) return run_chain<DType::Float64>;
#endif
  return nullptr;
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
