// Elements as long doubles, which hold every value of all thirteen types. None of this uses the engine's
// conversions.
#pragma once

#include <ops/dtype.h>

#include <limits>
#include <random>
#include <vector>

namespace dyad::test {

using namespace detail;
using Value = long double;
using Random = std::mt19937_64;
__extension__ using Int128 = __int128;

static_assert(std::numeric_limits<Value>::digits >= 64);

inline constexpr Value kInf = std::numeric_limits<Value>::infinity();
inline constexpr Value kNan = std::numeric_limits<Value>::quiet_NaN();

const std::vector<DType>& all_types();

struct FloatFormat {
  int precision, min_exponent, max_exponent;
};
FloatFormat format_of(DType type);

// The spacing of a float type at this value.
Value ulp_at(Value value, DType type);

Value wrap(Int128 value, DType type);

// The specified conversion of a value that came from a float, or from an integer or bool.
Value from_real(Value value, DType to);
Value from_integer(Value value, DType to);
inline Value converted(Value value, DType from, DType to) {
  return is_float(from) ? from_real(value, to) : from_integer(value, to);
}

Value load(DType type, const char* element);
// The value must be one of the type's.
void store(DType type, Value value, char* element);

// Equal, with the same sign if zero, or both NaN.
bool identical(Value a, Value b);

std::vector<Value> edge_values(DType type);

// Arbitrary bits, edges, small whole numbers, and everyday values, in equal parts.
Value random_value(Random& random, DType type);

inline int64_t below(Random& random, int64_t limit) {
  return static_cast<int64_t>(random() % static_cast<uint64_t>(limit));
}

Value uniform(Random& random, Value low, Value high);

template <class Options>
const auto& pick(Random& random, const Options& options) {
  return options[random() % std::size(options)];
}

}  // namespace dyad::test
