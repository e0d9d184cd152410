// The layouts and types that both devices' benchmarks time.
#pragma once

#include <string>
#include <vector>

#include "engine/op_lookup.h"
#include "engine/shape_info_builder.h"

namespace dyad::bench {

using namespace detail;
using Shape = std::vector<int64_t>;

struct View {
  DType type;
  Shape extents, strides;
  int64_t offset = 0;
  double low = 0.5, high = 4;  // the range of its values

  [[nodiscard]] ShapeInfo shape_info() const { return make_shape_info(type, extents, strides.data()); }
  [[nodiscard]] size_t storage_bytes() const;
  [[nodiscard]] View between(double least, double most) const {
    return {type, extents, strides, offset, least, most};
  }

  // Random values, which fill the storage when they are repeated.
  [[nodiscard]] std::vector<char> make_pattern() const;
  [[nodiscard]] std::vector<char> make_storage() const;
};

struct Workload {
  std::string name;
  OpId op;
  View x, y, z;

  [[nodiscard]] int family() const { return static_cast<int>(op_of(op).family); }
  [[nodiscard]] int op_num() const { return op_num_of(op); }
  // Each operand's elements, moved once.
  [[nodiscard]] double bytes() const;
};

// `order` lists the axes from slowest to fastest; empty is C order.
View dense(DType type, const Shape& extents, const std::vector<size_t>& order = {});

// Each has about side * side elements.
std::vector<Workload> workloads(int64_t side);

}  // namespace dyad::bench
