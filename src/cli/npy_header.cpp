#include "cli/npy_header.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <optional>
#include <stdexcept>

namespace dyad::cli {
namespace {

using namespace std::string_view_literals;

constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';

// NumPy has no bfloat16. With ml_dtypes it saves one as two raw bytes.
std::string type_code(DType type) {
  const char kind = type == DType::BFloat16           ? 'V'
                    : type == DType::Bool             ? 'b'
                    : detail::is_float(type)          ? 'f'
                    : detail::is_signed_integer(type) ? 'i'
                                                      : 'u';
  return fmt::format("{}{}", kind, detail::size_of(type));
}

const char* describe_unsupported(std::string_view code) {
  if (code == "f12" || code == "f16") return "extended-precision floats";
  switch (code.empty() ? ' ' : code[0]) {
    case 'O': return "Python objects";
    case 'c': return "complex numbers";
    case 'S':
    case 'U': return "strings";
    case 'M':
    case 'm': return "dates or durations";
    default: return "elements of an unknown type";
  }
}

void read_descr(std::string_view descr, NpyHeader& header) {
  std::string_view code = descr;
  if (!code.empty() && "<>|="sv.find(code[0]) != std::string_view::npos) code.remove_prefix(1);
  header.is_swapped = descr.starts_with(kNativeOrder == '<' ? '>' : '<');
  if (code == "?" || code == "?1") code = "b1";
  for (int i = 0; i < detail::kDTypeCount; ++i) {
    header.type = static_cast<DType>(i);
    if (type_code(header.type) == code || detail::name_of(header.type) == code) return;
  }
  throw std::runtime_error(
      fmt::format("it holds {} ('{}'), and Dyad takes bools, integers and floats of up to 64 bits",
                  describe_unsupported(code), descr.substr(0, 20)));
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("'{}'", token));
  }

  std::string_view string() {
    const char quote = accept("'") ? '\'' : accept("\"") ? '"' : '\0';
    const size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) fail("a string");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) fail("True or False");
    return false;
  }

  int64_t extent() {
    skip_space();
    int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc() || value < 0) fail("an extent from 0 to 2^63 - 1");
    rest_.remove_prefix(static_cast<size_t>(end - rest_.begin()));
    accept("L");  // Python 2
    return value;
  }

  // Reads comma-separated items up to `close`. The last may have a comma too.
  template <class Item>
  void list(std::string_view open, std::string_view close, Item item) {
    expect(open);
    while (!accept(close)) {
      item();
      if (!accept(",")) return expect(close);
    }
  }

  [[noreturn]] static void fail(std::string_view wanted) {
    throw std::runtime_error(fmt::format("its header is malformed: expected {}", wanted));
  }

 private:
  void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  std::string_view rest_;
};

}  // namespace

NpyHeader parse_npy_header(std::string_view text) {
  Scanner scanner(text);
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<Shape> shape;
  scanner.list("{", "}", [&] {
    const std::string_view key = scanner.string();
    scanner.expect(":");
    if (key == "descr") {
      if (scanner.accept("["))
        throw std::runtime_error("it holds records with named fields, and Dyad takes plain numbers");
      descr = scanner.string();
    } else if (key == "fortran_order") {
      fortran_order = scanner.boolean();
    } else if (key == "shape") {
      shape.emplace();
      scanner.list("(", ")", [&] { shape->push_back(scanner.extent()); });
    } else {
      Scanner::fail("only the keys 'descr', 'fortran_order' and 'shape'");
    }
  });
  if (!descr || !fortran_order || !shape) Scanner::fail("the keys 'descr', 'fortran_order' and 'shape'");
  if (shape->size() > detail::kMaxRank) {
    throw std::runtime_error(
        fmt::format("it has rank {}, and the most is {}", shape->size(), detail::kMaxRank));
  }
  NpyHeader header{DType::None, *shape, *fortran_order ? 'f' : 'c', false};
  read_descr(*descr, header);
  return header;
}

std::string format_npy_header(const HostArray& array) {
  return fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': {}, }}",
                     detail::size_of(array.type()) == 1 ? '|' : kNativeOrder, type_code(array.type()),
                     array.order() == 'f' ? "True" : "False", detail::format_shape(array.shape()));
}

}  // namespace dyad::cli
