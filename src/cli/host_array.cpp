#include "cli/host_array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace dyad::cli {

std::string to_string(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

size_t bytes_for(DType type, const Shape& shape) {
  if (std::ranges::count(shape, 0) > 0) return 0;
  int64_t bytes = detail::size_of(type);
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      throw std::runtime_error(
          fmt::format("an array of shape {} is too large for any memory", to_string(shape)));
    }
  }
  return static_cast<size_t>(bytes);
}

HostArray::HostArray(DType type, Shape shape, char order)
    : type_(type),
      shape_(std::move(shape)),
      order_(order),
      bytes_(bytes_for(type, shape_)),
      data_(new (std::nothrow) char[bytes_]) {
  if (data_ == nullptr) {
    throw std::runtime_error(fmt::format("there is not enough memory for a {} array of shape {} ({} bytes)",
                                         detail::name_of(type_), to_string(shape_), bytes_));
  }
}

}  // namespace dyad::cli
