// The kernel that only fused calls use: the choice that Where makes.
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

}  // namespace

SelectKernel find_select(int element_size) {
  switch (element_size) {
    case 1: return select_row<uint8_t>;
    case 2: return select_row<uint16_t>;
    case 4: return select_row<uint32_t>;
    default: return select_row<uint64_t>;
  }
}

}  // namespace dyad::detail::cpu::DYAD_TARGET
