#include "support/values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace dyad::test {
namespace {

Value two_to(int exponent) {
  if (std::abs(exponent) > 1022) return std::ldexp(Value{1}, exponent);
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);  // much the faster
}

Value largest_of(DType type) {
  if (!is_float(type)) return two_to(8 * size_of(type) - (is_signed_integer(type) ? 1 : 0)) - 1;
  const FloatFormat format = format_of(type);
  return (2 - two_to(1 - format.precision)) * two_to(format.max_exponent);
}

Value least_integer_of(DType type) { return is_signed_integer(type) ? -largest_of(type) - 1 : 0; }

Value decode_short(uint16_t bits, FloatFormat format) {
  const int fraction_bits = format.precision - 1;
  const int field = (bits & 0x7fff) >> fraction_bits;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  const int exponent = std::max(field, 1) + format.min_exponent - 1;
  Value size = (fraction + (field == 0 ? 0 : 1 << fraction_bits)) * two_to(exponent - fraction_bits);
  if (exponent > format.max_exponent) size = fraction == 0 ? kInf : kNan;
  return (bits & 0x8000) != 0 ? -size : size;
}

uint16_t encode_short(Value value, DType type) {
  const FloatFormat format = format_of(type);
  if (std::isnan(value)) return 0x7fff;
  const Value size = std::min(std::abs(value), two_to(format.max_exponent + 1));
  const int exponent = size == 0 ? format.min_exponent : std::max(std::ilogb(size), format.min_exponent);
  const int bits = ((exponent - format.min_exponent) << (format.precision - 1)) +
                   static_cast<int>(size / ulp_at(size, type));
  return static_cast<uint16_t>(bits | (std::signbit(value) ? 0x8000 : 0));
}

// Arm's long double has more bits than x86's 64, and a seed must give the same values on both.
Value to_64_bits(Value value) {
  if (std::numeric_limits<Value>::digits == 64 || value == 0) return value;
  const Value unit = two_to(std::ilogb(value) - 63);
  return std::rint(value / unit) * unit;
}

}  // namespace

const std::vector<DType>& all_types() {
  static const std::vector<DType> types{
#define DYAD_ROW(id, ...) DType::id,
      DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
  };
  return types;
}

FloatFormat format_of(DType type) {
  switch (type) {
    case DType::Float16: return {11, -14, 15};
    case DType::BFloat16: return {8, -126, 127};
    case DType::Float32: return {24, -126, 127};
    default: return {53, -1022, 1023};
  }
}

Value ulp_at(Value value, DType type) {
  const FloatFormat format = format_of(type);
  const int exponent = value == 0 || !std::isfinite(value) ? format.min_exponent
                                                           : std::max(std::ilogb(value), format.min_exponent);
  return two_to(exponent + 1 - format.precision);
}

Value wrap(Int128 value, DType type) {
  const Int128 modulus = Int128{1} << (8 * size_of(type));
  value &= modulus - 1;
  return static_cast<Value>(is_signed_integer(type) && value >= modulus / 2 ? value - modulus : value);
}

Value from_real(Value value, DType to) {
  if (to == DType::Bool) return value != 0 ? 1 : 0;
  if (to == DType::Float32) return static_cast<float>(value);
  if (to == DType::Float64) return static_cast<double>(value);
  if (is_integer(to))
    return std::isnan(value) ? 0 : std::clamp(std::trunc(value), least_integer_of(to), largest_of(to)) + 0;
  if (!std::isfinite(value)) return value;
  const Value unit = ulp_at(value, to);
  const Value rounded = std::rint(value / unit) * unit;
  return std::abs(rounded) > largest_of(to) ? value * kInf : rounded;
}

Value from_integer(Value value, DType to) {
  return is_integer(to) ? wrap(static_cast<Int128>(value), to) : from_real(value, to);
}

Value load(DType type, const char* element) {
  Value value = 0;
  visit(type, [&](auto tag) {
    Raw<decltype(tag)::kValue> raw;
    std::memcpy(&raw, element, sizeof raw);
    value = raw;
  });
  if (type == DType::Bool) return value != 0 ? 1 : 0;
  return is_short_float(type) ? decode_short(static_cast<uint16_t>(value), format_of(type)) : value;
}

void store(DType type, Value value, char* element) {
  if (is_short_float(type)) value = encode_short(value, type);
  visit(type, [&](auto tag) {
    const auto raw = static_cast<Raw<decltype(tag)::kValue>>(value);
    std::memcpy(element, &raw, sizeof raw);
  });
}

bool identical(Value a, Value b) {
  return (a == b && std::signbit(a) == std::signbit(b)) || (std::isnan(a) && std::isnan(b));
}

std::vector<Value> edge_values(DType type) {
  if (type == DType::Bool) return {0, 1};
  std::vector<Value> sizes{0, 1, 2, 3, 5, 8, 15, 16, 33, 64, 127, largest_of(type)};
  std::vector<Value> values;
  if (is_float(type)) {
    const Value smallest_normal = two_to(format_of(type).min_exponent);
    sizes.insert(sizes.end(), {0.3L, 0.5L, 1.5L, 1 + ulp_at(1, type), 1 - ulp_at(0.5, type), ulp_at(0, type),
                               smallest_normal, 0x1p31L, 0x1p63L, kInf});
    values.push_back(kNan);
  } else {
    sizes.insert(sizes.end(), {largest_of(type) - 1, largest_of(type) + 1, 0x1p24L + 1, 0x1p53L + 1,
                               0x1p62L + 0x1p38L + 1});
  }
  for (const Value size : sizes)
    values.insert(values.end(), {converted(size, type, type), converted(-size, type, type)});
  return values;
}

Value uniform(Random& random, Value low, Value high) {
  low = to_64_bits(low);
  const Value width = to_64_bits(to_64_bits(high) - low);
  return to_64_bits(low + to_64_bits(width * 0x1p-64L * static_cast<Value>(random())));
}

Value random_value(Random& random, DType type) {
  static const auto edges = [] {
    std::vector<std::vector<Value>> all;
    for (const DType each : all_types()) all.push_back(edge_values(each));
    return all;
  }();
  const auto bits = std::bit_cast<std::array<char, 8>>(random());
  switch (type == DType::Bool ? 1 : below(random, 6)) {
    case 0: return load(type, bits.data());
    case 1: return pick(random, edges[static_cast<size_t>(type)]);
    case 2: return from_integer(static_cast<Value>(below(random, 141) - 70), type);
    default: break;
  }
  if (is_integer(type))
    return from_real(
        load(type, bits.data()) / two_to(static_cast<int>(below(random, 8 * int64_t{size_of(type)}))), type);
  constexpr std::array<std::pair<Value, Value>, 3> kRanges{{{-9, 9}, {0.7L, 1.4L}, {0, 400}}};
  const auto [low, high] = pick(random, kRanges);
  return from_real(uniform(random, low, high), type);
}

}  // namespace dyad::test
