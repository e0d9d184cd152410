// The thirteen element types, as run-time values and as C++ types.
#pragma once

#include <ops/attributes.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

// ROW(enumerator, C++ type, name, shape-info bits)
#define DYAD_DTYPES(ROW)                             \
  ROW(Int8, int8_t, "int8", 1 << 15)                 \
  ROW(Int16, int16_t, "int16", 1 << 16)              \
  ROW(Int32, int32_t, "int32", 1 << 17)              \
  ROW(Int64, int64_t, "int64", 1 << 18)              \
  ROW(UInt8, uint8_t, "uint8", 1 << 15 | 1 << 23)    \
  ROW(UInt16, uint16_t, "uint16", 1 << 16 | 1 << 23) \
  ROW(UInt32, uint32_t, "uint32", 1 << 17 | 1 << 23) \
  ROW(UInt64, uint64_t, "uint64", 1 << 18 | 1 << 23) \
  ROW(Bool, bool, "bool", 1 << 19)                   \
  ROW(Float16, float16, "float16", 1 << 12)          \
  ROW(Float32, float, "float32", 1 << 13)            \
  ROW(Float64, double, "float64", 1 << 14)           \
  ROW(BFloat16, bfloat16, "bfloat16", 1 << 11)

namespace dyad::inline DYAD_ABI {

struct float16;
struct bfloat16;

// The values never change. None stands for "not stated".
enum class DType : uint8_t {
#define DYAD_ROW(id, ...) id,
  DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
      None
};
inline constexpr int kDTypeCount = static_cast<int>(DType::None);

// These rely on the order of the types, which the assertion at the end of this file checks.
DYAD_INLINE constexpr bool is_integer(DType type) { return type <= DType::UInt64; }
DYAD_INLINE constexpr bool is_signed_integer(DType type) { return type <= DType::Int64; }
DYAD_INLINE constexpr bool is_float(DType type) { return type >= DType::Float16; }
DYAD_INLINE constexpr int log2_size_of(DType type) {
  return type == DType::BFloat16 ? 1 : static_cast<int>(type) & 3;
}
DYAD_INLINE constexpr int size_of(DType type) { return 1 << log2_size_of(type); }

// Gives NumPy's name, such as "float32".
constexpr const char* name_of(DType type) {
  switch (type) {
#define DYAD_ROW(id, T, name, bits) \
  case DType::id: return name;
    DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
    default: return "untyped";
  }
}

namespace detail {

// Kernels cannot call std::max and std::min.
DYAD_INLINE constexpr int larger(int a, int b) { return a > b ? a : b; }
DYAD_INLINE constexpr int smaller(int a, int b) { return a < b ? a : b; }

DYAD_INLINE constexpr bool is_short_float(DType type) {
  return type == DType::Float16 || type == DType::BFloat16;
}

DYAD_INLINE constexpr DType integer_type(int log2_size, bool is_signed) {
  return static_cast<DType>(log2_size + (is_signed ? 0 : 4));
}

// Whether converting one to the other leaves the bits as they are.
DYAD_INLINE constexpr bool share_bits(DType a, DType b) {
  return a == b || (is_integer(a) && is_integer(b) && log2_size_of(a) == log2_size_of(b));
}

DYAD_INLINE constexpr int64_t shape_info_bits(DType type) {
  switch (type) {
#define DYAD_ROW(id, T, name, bits) \
  case DType::id: return bits;
    DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
    default: return 0;
  }
}

template <DType kType>
struct TypeFor;
#define DYAD_ROW(id, T, ...)  \
  template <>                 \
  struct TypeFor<DType::id> { \
    using type = T;           \
  };
DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
template <DType kType>
using TypeOf = typename TypeFor<kType>::type;

template <size_t kBytes>
inline constexpr int kLog2 = kBytes < 2   ? 0
                             : kBytes < 4 ? 1
                             : kBytes < 8 ? 2
                                          : 3;

// Integers go by size and sign, so `long`, `long long` and `char` all have a place.
template <class T>
DYAD_INLINE constexpr DType dtype_of() {
#define DYAD_ROW(id, U, ...) \
  if (std::is_same_v<T, U>) return DType::id;
  DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
  if constexpr (std::is_integral_v<T>) return integer_type(kLog2<sizeof(T)>, std::is_signed_v<T>);
  return DType::None;
}

}  // namespace detail

// This is None for a T that is not one of the thirteen.
template <class T>
inline constexpr DType kDType = detail::dtype_of<T>();

namespace detail {

template <size_t kBytes>
using SignedOfSize = TypeOf<integer_type(kLog2<kBytes>, true)>;
template <size_t kBytes>
using UnsignedOfSize = TypeOf<integer_type(kLog2<kBytes>, false)>;

// The arithmetic type that holds an element's bits in a lane.
template <DType kType>
using Raw = std::conditional_t<kType == DType::Bool || is_short_float(kType), UnsignedOfSize<size_of(kType)>,
                               TypeOf<kType>>;

template <DType kType>
struct DTypeTag {
  static constexpr DType kValue = kType;
};

// Calls visitor(DTypeTag<type>{}).
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Visitor>
DYAD_INLINE void visit(DType type, Visitor&& visitor) {
  switch (type) {
#define DYAD_ROW(id, ...) \
  case DType::id: visitor(DTypeTag<DType::id>{}); break;
    DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW
    default: DYAD_UNREACHABLE();
  }
}

#define DYAD_ROW(id, ...)                                                                         \
  static_assert(size_of(DType::id) == (is_short_float(DType::id) ? 2 : sizeof(Raw<DType::id>)) && \
                is_float(DType::id) == !std::is_integral_v<TypeOf<DType::id>>);
DYAD_DTYPES(DYAD_ROW)
#undef DYAD_ROW

}  // namespace detail
}  // namespace dyad::inline DYAD_ABI
