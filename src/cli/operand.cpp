#include "operand.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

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

struct ArrayPath {
  std::string file;
  std::optional<std::string> member;
};

// Splits `file.npz:name`. A file whose own name has a colon comes first.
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

// A file or a stream, from which operands take their arrays in turn.
class ArraySource {
 public:
  explicit ArraySource(const std::string& path) : file_(path) {}

  AnyArray read(const std::optional<std::string>& member) {
    Progress progress("reading " + fs::path(file_.name()).filename().string());
    std::optional<AnyArray> array;
    const auto load = [&](ByteSource& bytes, const std::string& label) {
      std::istream stream(&bytes);
      array = load_npy(stream, label, [&](int64_t done, int64_t total) { progress.report(done, total); });
    };
    if (!archive_ && is_npz(file_)) archive_ = file_.seekable_descriptor();
    if (archive_) {
      read_npz_member(*archive_, file_.name(), member, [&](ByteSource& bytes, const std::string& label) {
        if (!members_read_.insert(label).second)
          refuse(
              fmt::format("an earlier operand took {}, and a stream can hold only one .npz archive", label));
        load(bytes, label);
      });
    } else if (arrays_read_ > 0 && file_.peek().empty()) {
      refuse(fmt::format("it has no more arrays, after the {} that earlier operands took", arrays_read_));
    } else if (member) {
      refuse(fmt::format("it is not a .npz archive, so it has no array '{}'", printable(*member)));
    } else {
      load(file_, file_.name());
    }
    ++arrays_read_;
    return array.value();
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw std::runtime_error(fmt::format("cannot read {}: {}", file_.name(), cause));
  }

  InputFile file_;
  std::optional<int> archive_;  // This descriptor is set once the rest of the file has proved to be a .npz.
  std::set<std::string> members_read_;
  int arrays_read_ = 0;
};

}  // namespace

std::vector<Operand> read_operands(const std::vector<std::string>& texts, const std::vector<bool>& is_used) {
  std::map<StreamId, ArraySource> streams;
  std::vector<Operand> operands(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    if (const auto number = parse_number(texts[i])) {
      if (is_used[i]) operands[i] = *number;
      continue;
    }
    const auto [file, member] = split_array_path(texts[i]);
    if (const auto stream = stream_at(file)) {
      // An unused operand still takes its array, or the next operand would get that array.
      const AnyArray array = streams.try_emplace(*stream, file).first->second.read(member);
      if (is_used[i]) operands[i] = array;
    } else if (is_used[i]) {
      if (is_missing(file)) explain_missing_file(file);
      operands[i] = ArraySource(file).read(member);
    }
  }
  return operands;
}

}  // namespace dyad::cli
