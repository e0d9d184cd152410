// A contiguous array that the command owns.
#pragma once

#include <memory>
#include <vector>

#include "core/print.h"
#include "core/shapes.h"

namespace dyad::cli {

using detail::DType;
using Shape = std::vector<int64_t>;

class HostArray {
 public:
  // The elements are left unset. `order` is 'c' or 'f'.
  HostArray(DType type, Shape shape, char order = 'c');

  [[nodiscard]] DType type() const { return type_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] char order() const { return order_; }
  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] char* data() const { return static_cast<char*>(data_.get()); }
  [[nodiscard]] detail::ShapeInfo shape_info() const {
    return detail::make_shape_info(type_, shape_, order_);
  }

 private:
  DType type_;
  Shape shape_;
  char order_;
  size_t bytes_;
  std::shared_ptr<void> data_;
};

}  // namespace dyad::cli
