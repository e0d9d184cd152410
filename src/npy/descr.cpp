#include "npy/descr.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "npy/bad_content.h"

namespace dyad::detail::npy {
namespace {

constexpr bool kIsLittleEndian = std::endian::native == std::endian::little;

// These are NumPy's names and one-letter codes for C's types, with their sizes on 64-bit Linux. ND4J writes
// "?2" for bfloat16, as its mark for a type that NumPy lacks.
constexpr std::pair<DType, std::string_view> kOtherSpellings[] = {
    {DType::Bool, " ? ?1 bool_ bool8 "},
    {DType::Int8, " b byte "},
    {DType::Int16, " h short "},
    {DType::Int32, " i intc "},
    {DType::Int64, " l q n p int int_ int0 intp long longlong "},
    {DType::UInt8, " B ubyte "},
    {DType::UInt16, " H ushort "},
    {DType::UInt32, " I uintc "},
    {DType::UInt64, " L Q N P uint uint0 uintp ulong ulonglong "},
    {DType::Float16, " e half "},
    {DType::Float32, " f single "},
    {DType::Float64, " d float float_ double "},
    {DType::BFloat16, " ?2 "},
};

// NumPy has no bfloat16. With ml_dtypes it saves one as two raw bytes.
std::string kind_and_size(DType type) {
  const char kind = type == DType::BFloat16   ? 'V'
                    : type == DType::Bool     ? 'b'
                    : is_float(type)          ? 'f'
                    : is_signed_integer(type) ? 'i'
                                              : 'u';
  return fmt::format("{}{}", kind, size_of(type));
}

// NumPy also takes "1f4" and "(1,)f4", which repeat a type once, and a padded size, as in "f 4" or "f04".
std::string without_decoration(std::string_view code) {
  const std::string_view repeats = code.substr(0, code.find_first_not_of("(1, )"));
  if (repeats.find("11") == std::string_view::npos) code.remove_prefix(repeats.size());
  const size_t size = code.find_first_not_of(" +0", 1);
  return size == std::string_view::npos ? std::string(code) : code[0] + std::string(code.substr(size));
}

const char* describe_unsupported(std::string_view code) {
  const auto starts_with_any = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return code.starts_with(prefix); });
  };
  if (starts_with_any({"f12", "f16", "g", "longdouble", "float128"})) return "extended-precision floats";
  if (starts_with_any({"O", "object"})) return "Python objects";
  if (starts_with_any({"c", "F", "D", "G"})) return "complex numbers";
  if (starts_with_any({"S", "U", "T", "a", "str", "bytes"})) return "strings";
  if (starts_with_any({"M", "m", "datetime", "timedelta"})) return "dates or durations";
  if (code.starts_with('V')) return "raw bytes";
  return "elements of an unknown type";
}

}  // namespace

StoredType parse_descr(std::string_view descr) {
  const std::string code = without_decoration(descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0));
  const bool is_one_word = code.find(' ') == std::string_view::npos;
  for (const auto& [type, spellings] : kOtherSpellings) {
    const bool is_listed = is_one_word && spellings.find(fmt::format(" {} ", code)) != std::string_view::npos;
    if (is_listed || code == kind_and_size(type) || code == name_of(type))
      return {type, descr.starts_with(kIsLittleEndian ? '>' : '<')};
  }
  throw BadContent(
      fmt::format("it holds {} ({:?}), and Dyad takes bools, integers and floats of up to 64 bits",
                  describe_unsupported(code), descr.substr(0, 20)));
}

std::string format_descr(DType type) {
  const char byte_order = size_of(type) == 1 ? '|' : kIsLittleEndian ? '<' : '>';
  return byte_order + kind_and_size(type);
}

}  // namespace dyad::detail::npy
