// These tests link the engine itself, to see which path a call takes. Results alone cannot show that.
#pragma once

#include <loops/plan/request.h>

#include <vector>

#include "engine/shape_info_builder.h"
#include "support/catch.h"

namespace dyad::test {

using namespace detail;
using Numbers = std::vector<int64_t>;

inline ShapeInfo dense(const Numbers& shape, char order = 'c', DType type = DType::Float32) {
  return make_shape_info(type, shape, order);
}

inline ShapeInfo strided(const Numbers& shape, const Numbers& strides) {
  return make_shape_info(DType::Float32, shape, strides.data());
}

// It points into the shape infos.
inline Request request_for(const ShapeInfo& x, const ShapeInfo& y, const ShapeInfo& z,
                           const void* x_data = nullptr, const void* y_data = nullptr,
                           void* z_data = nullptr) {
  return request_of({x_data, x.data(), y_data, y.data(), z_data, z.data()});
}

}  // namespace dyad::test
