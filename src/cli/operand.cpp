#include "operand.h"

#include <fmt/format.h>

#include <filesystem>

#include <dyad/npy.h>
#include "npz.h"
#include "progress.h"
#include "text.h"

namespace dyad::cli {
namespace {

namespace fs = std::filesystem;

// Any other failure, such as a folder that may not be searched, is left for the reader to report.
bool is_missing(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() == fs::file_type::not_found;
}

// "No such file" would mislead someone who meant a number, or who cannot see what is wrong with the name.
void explain_missing_file(const std::string& file) {
  const std::string_view visible = trimmed(file);
  if (visible.empty()) throw std::runtime_error("an operand is empty; it must be a number or a file");
  if (visible != file && !is_missing(visible)) {
    throw std::runtime_error(
        fmt::format("there is no file '{}': the name has a space or a line end at one end, and {} does exist",
                    printable(file), printable(visible)));
  }
  const bool has_digit = visible.find_first_of("0123456789") != std::string_view::npos;
  const bool has_letters =
      std::ranges::count_if(visible, [](unsigned char c) { return std::isalpha(c); }) > 2;
  if (has_digit && !has_letters) {
    throw std::runtime_error(fmt::format(
        "'{}' is neither a number nor a file; write one number, as in -1234.5 or 1e-3", printable(visible)));
  }
}

AnyArray read_array(const ArrayPath& path) {
  if (path.file != "-" && is_missing(path.file)) explain_missing_file(path.file);
  InputFile file(path.file);
  Progress progress("reading " + fs::path(file.name()).filename().string());
  std::optional<AnyArray> array;
  const auto load = [&](ByteSource& bytes, const std::string& label) {
    std::istream stream(&bytes);
    array = load_npy(stream, label, [&](int64_t done, int64_t total) { progress.report(done, total); });
  };
  if (is_npz(file)) {
    read_npz_member(file, path.member, load);
  } else if (path.member) {
    throw std::runtime_error(fmt::format("cannot read {}: it is not a .npz archive, so it has no array '{}'",
                                         file.name(), printable(*path.member)));
  } else {
    load(file, file.name());
  }
  return array.value();
}

}  // namespace

Operand read_operand(const std::string& text) {
  if (const auto number = parse_number(text)) return *number;
  return read_array(split_array_path(text));
}

ArrayPath split_array_path(const std::string& text) {
  if (!is_missing(text)) return {text, std::nullopt};
  for (size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    const std::string file = text.substr(0, colon);
    std::error_code ignored;
    if (is_missing(file) ? file.ends_with(".npz") : !fs::is_directory(file, ignored))
      return {file, text.substr(colon + 1)};
  }
  return {text, std::nullopt};
}

}  // namespace dyad::cli
