#include <dyad/float16.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "core/print.h"
#include "core/shapes.h"

namespace dyad::detail {
namespace {

constexpr int64_t kMostInFull = 1000;
constexpr int64_t kCorner = 3;

template <class Short>
std::string format_short_float(Short value) {
  constexpr int kEnoughDigits = 5;
  double rounded = 0;
  for (int digits = 1; digits <= kEnoughDigits; ++digits) {
    const std::string text = fmt::format("{:.{}g}", static_cast<float>(value), digits);
    std::from_chars(text.data(), text.data() + text.size(), rounded);  // strtod would follow the locale
    if (Short(rounded).bits == value.bits) break;
  }
  return fmt::format("{}", rounded);
}

std::string format_element(DType type, const char* element) {
  std::string text;
  visit(type, [&](auto tag) {
    constexpr DType kType = decltype(tag)::kValue;
    const auto raw = Scalar<Raw<kType>>::load(element).value;
    if constexpr (is_short_float(kType)) {
      text = format_short_float(ieee::bit_cast<TypeOf<kType>>(raw));
    } else {
      text = fmt::format("{}", static_cast<TypeOf<kType>>(raw));
    }
  });
  return text == "-nan" ? "nan" : text;
}

void append(const ArrayRef& array, size_t axis, const char* first, std::string& text) {
  const auto shape = extents_of(array);
  if (axis == shape.size()) {
    text += format_element(array.type, first);
    return;
  }
  const size_t breaks = shape.size() - axis - 1;
  const std::string separator = std::string(",").append(breaks, '\n').append(breaks == 0 ? 1 : axis + 1, ' ');
  text += '[';
  for (int64_t i = 0; i < shape[axis]; ++i) {
    if (i > 0) text += separator;
    if (i == kCorner && shape[axis] > 2 * kCorner && array.length > kMostInFull) {
      text.append("...").append(separator);
      i = shape[axis] - kCorner;
    }
    append(array, axis + 1, first + i * array.strides[axis] * size_of(array.type), text);
  }
  text += ']';
}

}  // namespace

std::string format_shape(std::span<const int64_t> extents) {
  return fmt::format("({}{})", fmt::join(extents, ", "), extents.size() == 1 ? "," : "");
}

std::string format_array(const void* data, const int64_t* shape_info) {
  const ArrayRef array = read_array(shape_info, DType::None, "the array");
  if (array.length == 0) return "[]";
  std::string text;
  append(array, 0, static_cast<const char*>(data), text);
  return text;
}

}  // namespace dyad::detail
