#include "cli/npy.h"

#include <fmt/format.h>

#include "cli/files.h"
#include "cli/npy_header.h"

namespace dyad::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLongestHeader = 1 << 20;

std::string read_exactly(InputFile& file, size_t count) {
  std::string text = file.read(count);
  if (text.size() < count) throw std::runtime_error("it is truncated within its header");
  return text;
}

NpyHeader read_header(InputFile& file) {
  const std::string magic = file.read(kMagic.size());
  if (magic.empty()) throw std::runtime_error("it is empty");
  if (magic.starts_with("PK"))
    throw std::runtime_error("it is a zip or .npz archive; unzip it and name a .npy file inside");
  if (!kMagic.starts_with(magic)) throw std::runtime_error("it is not a .npy file");

  const std::string version = read_exactly(file, 2);
  if (version[0] < 1 || version[0] > 3) {
    throw std::runtime_error(fmt::format("it has .npy format version {:d}, and Dyad reads 1 to 3",
                                         static_cast<uint8_t>(version[0])));
  }
  const std::string length_bytes = read_exactly(file, version[0] == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t i = 0; i < length_bytes.size(); ++i)
    length |= size_t{static_cast<uint8_t>(length_bytes[i])} << (8 * i);
  if (length > kLongestHeader)
    throw std::runtime_error(fmt::format("its header claims {} bytes, too many to be real", length));
  return parse_npy_header(read_exactly(file, length));
}

HostArray read_contents(InputFile& file, const std::filesystem::path& path) {
  const NpyHeader header = read_header(file);
  const size_t wanted = detail::bytes_for(header.type, header.shape);
  const auto require_all = [&](size_t found) {
    if (found >= wanted) return;
    throw std::runtime_error(
        fmt::format("it is truncated: {} of shape {} takes {} bytes, but {} follow the header",
                    detail::name_of(header.type), detail::format_shape(header.shape), wanted, found));
  };
  require_all(file.remaining().value_or(wanted));
  HostArray array(header.type, header.shape, header.order);
  Progress progress("reading " + path.filename().string(), wanted);
  require_all(file.read(array.data(), wanted, &progress));
  if (header.is_swapped) {
    const auto size = static_cast<size_t>(detail::size_of(header.type));
    for (size_t at = 0; at < wanted; at += size) std::reverse(array.data() + at, array.data() + at + size);
  }
  return array;
}

// Version 1, padded so that the data starts on a multiple of 64 bytes.
std::string preamble_for(const HostArray& array) {
  std::string header = format_npy_header(array);
  constexpr size_t kFixedBytes = kMagic.size() + 4;
  header.append(63 - (kFixedBytes + header.size()) % 64, ' ').push_back('\n');
  return std::string(kMagic) + '\1' + '\0' + static_cast<char>(header.size()) +
         static_cast<char>(header.size() >> 8) + header;
}

}  // namespace

HostArray read_npy(const std::filesystem::path& path) try {
  InputFile file(path);
  return read_contents(file, path);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", path.string(), error.what()));
}

void write_npy(const std::filesystem::path& path, const HostArray& array) try {
  Progress progress("writing " + path.filename().string(), array.bytes());
  replace_file(path, {preamble_for(array), {array.data(), array.bytes()}}, progress);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), error.what()));
}

}  // namespace dyad::cli
