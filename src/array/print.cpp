// Writes arrays as text.
#include <dyad/any_array.h>
#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "engine/float_environment.h"

namespace dyad::inline DYAD_ABI {

using namespace detail;

namespace {

constexpr int64_t kMostInFull = 1000;
constexpr int64_t kCorner = 3;
constexpr int64_t kMostInCorners = 2000;

// Gives the fewest digits that read back as this value.
template <class Real>
std::string shortest_text(Real value) {
  if constexpr (is_short_float(kDType<Real>)) {
    constexpr int kEnoughDigits = 5;
    double rounded = 0;
    for (int digits = 1; digits <= kEnoughDigits; ++digits) {
      const std::string text = fmt::format("{:.{}g}", static_cast<float>(value), digits);
      std::from_chars(text.data(), text.data() + text.size(), rounded);  // strtod would follow the locale.
      if (Real(rounded).bits == value.bits) break;
    }
    return fmt::format("{}", rounded);
  } else {
    return fmt::format("{}", value);
  }
}

template <class Real>
std::string real_text(Real value) {
  const auto exact = static_cast<double>(value);
  if (std::isnan(exact)) return "nan";
  // Padding the shortest digits with zeros would show another whole number. From here up they get an
  // exponent.
  constexpr double kFirstWithExponent = 1e16;
  if (std::abs(exact) < kFirstWithExponent && std::trunc(exact) == exact) return fmt::format("{:.0f}", exact);
  return shortest_text(value);
}

std::string element_text(DType type, const char* element) {
  std::string text;
  visit(type, [&](auto tag) {
    constexpr DType kType = decltype(tag)::kValue;
    const auto raw = Scalar<Raw<kType>>::load(element).value;
    if constexpr (is_float(kType)) {
      text = real_text(ieee::bit_cast<TypeOf<kType>>(raw));
    } else {
      text = fmt::format("{}", static_cast<TypeOf<kType>>(raw));
    }
  });
  return text;
}

class Printer {
 public:
  // The last axes show their corners. Once those add up, the earlier ones show both ends, and then only their
  // start.
  explicit Printer(const AnyArray& array)
      : array_(array), shown_(array.shape().begin(), array.shape().end()) {
    if (array.size() <= kMostInFull) return;
    int64_t total = 1;
    for (size_t axis = shown_.size(); axis-- > 0;) {
      int64_t& shown = shown_[axis];
      shown = std::min(shown, 2 * kCorner);
      if (total * shown > kMostInCorners) shown = total * 2 > kMostInCorners ? 1 : 2;
      total *= shown;
    }
  }

  void append(size_t axis, const char* first, std::string& text) const {
    if (axis == shown_.size()) {
      text += element_text(array_.type(), first);
      return;
    }
    const int64_t extent = array_.shape()[axis];
    const int64_t head = (shown_[axis] + 1) / 2;
    const size_t breaks = shown_.size() - axis - 1;
    const std::string separator =
        std::string(",").append(breaks, '\n').append(breaks == 0 ? 1 : axis + 1, ' ');
    text += '[';
    for (int64_t i = 0; i < extent; ++i) {
      if (i > 0) text += separator;
      if (i == head && shown_[axis] < extent) {
        text += "...";
        i += extent - shown_[axis] - 1;
      } else {
        append(axis + 1, first + i * array_.strides()[axis] * size_of(array_.type()), text);
      }
    }
    text += ']';
  }

 private:
  const AnyArray& array_;
  std::vector<int64_t> shown_;  // This many indices of each axis are printed.
};

}  // namespace

std::string AnyArray::to_string() const {
  if (size_ == 0) return "[]";
  if (device_.is_gpu()) return copy(type_, Device::cpu()).to_string();
  const DefaultFloatEnvironment environment;
  std::string text;
  Printer(*this).append(0, static_cast<const char*>(data_), text);
  return text;
}

}  // namespace dyad::inline DYAD_ABI
