#include "npy/header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cassert>
#include <optional>

#include "npy/bad_content.h"
#include "npy/literal.h"

namespace dyad::detail::npy {
namespace {

using Kind = Literal::Kind;

constexpr size_t kLongestDictionary = 1 << 20;
constexpr size_t kHighestRank = 32;

std::string read_up_to(std::streambuf& source, size_t count) {
  std::string text(count, '\0');
  text.resize(static_cast<size_t>(source.sgetn(text.data(), static_cast<std::streamsize>(count))));
  return text;
}

std::string read_exactly(std::streambuf& source, size_t count) {
  std::string text = read_up_to(source, count);
  if (text.size() < count) throw BadContent("it is truncated within its header");
  return text;
}

void read_magic(std::streambuf& source) {
  const std::string magic = read_up_to(source, kMagic.size());
  if (magic.empty()) throw BadContent("it is empty");
  if (kMagic.starts_with(magic)) return;
  if (magic.starts_with("PK\3\4")) throw BadContent("it is a zip or .npz archive, and not a .npy file");
  if (magic.starts_with("\x1f\x8b")) throw BadContent("it is compressed with gzip, and not a .npy file");
  throw BadContent("it is not a .npy file");
}

size_t read_dictionary_length(std::streambuf& source) {
  const int version = static_cast<uint8_t>(read_exactly(source, 2)[0]);
  if (version < 1 || version > 3)
    throw BadContent(fmt::format("it has .npy format version {}, and Dyad reads 1 to 3", version));
  const std::string bytes = read_exactly(source, version == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t i = 0; i < bytes.size(); ++i) length |= size_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  if (length > kLongestDictionary)
    throw BadContent(fmt::format("its header claims {} bytes, too many to be real", length));
  return length;
}

std::vector<int64_t> shape_in(const Literal& value) {
  std::vector<int64_t> shape;
  const auto add_extent = [&](const Literal& extent) {
    if (extent.kind != Kind::Integer || extent.integer < 0) refuse_header("an extent from 0 to 2^63 - 1");
    shape.push_back(extent.integer);
  };
  if (value.kind == Kind::Sequence) {
    for (const Literal& extent : value.items) add_extent(extent);
  } else {
    add_extent(value);  // Some writers leave the comma out of (3,).
  }
  if (shape.size() > kHighestRank)
    throw BadContent(fmt::format("it has rank {}, and the most is {}", shape.size(), kHighestRank));
  return shape;
}

bool is_pair(const Literal& value) { return value.kind == Kind::Sequence && value.items.size() == 2; }

StoredType type_in(const Literal& descr) {
  if (descr.kind == Kind::String) return parse_descr(descr.text);
  if (descr.kind != Kind::Sequence) refuse_header("a string for 'descr'");
  if (is_pair(descr) && descr.items[0].kind == Kind::String) {
    // The pair is a type and the shape of each element.
    for (const int64_t extent : shape_in(descr.items[1]))
      if (extent != 1) throw BadContent("each of its elements is an array, and Dyad takes plain numbers");
    return type_in(descr.items[0]);
  }
  // NumPy's array interface describes a plain type as one field with no name.
  if (descr.items.size() == 1 && is_pair(descr.items[0])) {
    const std::vector<Literal>& field = descr.items[0].items;
    if (field[0].kind == Kind::String && field[0].text.empty()) return type_in(field[1]);
  }
  throw BadContent("it holds records with named fields, and Dyad takes plain numbers");
}

bool truth_of(const Literal& value) {
  const bool is_number = value.kind == Kind::Bool || value.kind == Kind::Integer;
  if (!is_number || (value.integer != 0 && value.integer != 1)) refuse_header("True or False");
  return value.integer == 1;
}

Header parse_dictionary(std::string_view text) {
  const Literal dictionary = parse_literal(text);
  if (dictionary.kind != Kind::Dictionary) refuse_header("a dictionary");
  std::optional<StoredType> stored;
  std::optional<std::vector<int64_t>> shape;
  std::optional<bool> is_fortran_order;
  for (size_t i = 0; i < dictionary.items.size(); i += 2) {
    const std::string& key = dictionary.items[i].text;
    const Literal& value = dictionary.items[i + 1];
    if (key == "descr") {
      stored = type_in(value);
    } else if (key == "shape") {
      shape = shape_in(value);
    } else if (key == "fortran_order") {
      is_fortran_order = truth_of(value);
    } else {
      // Another key could change what the elements mean, so NumPy refuses one too.
      refuse_header("only the keys 'descr', 'fortran_order' and 'shape'");
    }
  }
  if (!stored || !shape || !is_fortran_order) refuse_header("the keys 'descr', 'fortran_order' and 'shape'");
  return {*stored, *shape, *is_fortran_order};
}

}  // namespace

Header read_header(std::streambuf& source) {
  read_magic(source);
  return parse_dictionary(read_exactly(source, read_dictionary_length(source)));
}

std::string format_header(DType type, const std::vector<int64_t>& shape, bool is_fortran_order) {
  assert(shape.size() <= kHighestRank && "the length must fit the two bytes of version 1");
  std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}", format_descr(type),
                  is_fortran_order ? "True" : "False", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr size_t kBytesBefore = kMagic.size() + 4;
  dictionary.append(63 - (kBytesBefore + dictionary.size()) % 64, ' ').push_back('\n');
  const char version_and_length[] = {1, 0, static_cast<char>(dictionary.size()),
                                     static_cast<char>(dictionary.size() >> 8)};
  return std::string(kMagic).append(version_and_length, sizeof version_and_length).append(dictionary);
}

}  // namespace dyad::detail::npy
