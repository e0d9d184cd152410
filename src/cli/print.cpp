#include "cli/print.h"

#include <dyad/float16.h>
#include <fmt/core.h>

#include <cmath>

namespace dyad::cli {
namespace {

constexpr size_t kMostInFull = 1000;
constexpr int64_t kCorner = 3;

template <class Short>
std::string format_short_float(Short value) {
  constexpr int kEnoughDigits = 5;
  double rounded = 0;
  for (int digits = 1; digits <= kEnoughDigits; ++digits) {
    rounded = std::strtod(fmt::format("{:.{}g}", static_cast<float>(value), digits).c_str(), nullptr);
    if (Short(rounded).bits == value.bits) break;
  }
  return fmt::format("{}", rounded);
}

std::string format_element(DType type, const char* element) {
  std::string text;
  detail::visit(type, [&](auto tag) {
    constexpr DType kType = decltype(tag)::kValue;
    const auto raw = detail::Scalar<detail::Raw<kType>>::load(element).value;
    if constexpr (detail::is_short_float(kType)) {
      text = format_short_float(detail::ieee::bit_cast<detail::TypeOf<kType>>(raw));
    } else {
      text = fmt::format("{}", static_cast<detail::TypeOf<kType>>(raw));
    }
  });
  return text == "-nan" ? "nan" : text;
}

void append(const HostArray& array, const detail::Dims& strides, size_t axis, int64_t offset,
            std::string& text) {
  const Shape& shape = array.shape();
  if (axis == shape.size()) {
    text += format_element(array.type(), array.data() + offset * detail::size_of(array.type()));
    return;
  }
  const std::string separator = axis + 1 == shape.size() ? ", "
                                                         : "," + std::string(shape.size() - axis - 1, '\n') +
                                                               std::string(axis + 1, ' ');
  text += '[';
  for (int64_t i = 0; i < shape[axis]; ++i) {
    if (i > 0) text += separator;
    if (i == kCorner && shape[axis] > 2 * kCorner && array.length() > kMostInFull) {
      text += "..." + separator;
      i = shape[axis] - kCorner;
    }
    append(array, strides, axis + 1, offset + i * strides[axis], text);
  }
  text += ']';
}

}  // namespace

std::string format_array(const HostArray& array) {
  if (array.length() == 0) return "[]";
  std::string text;
  append(array, detail::dense_strides(array.shape(), array.order()), 0, 0, text);
  return text;
}

}  // namespace dyad::cli
