#include "output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include <dyad/npy.h>
#include "progress.h"
#include "signals.h"
#include "text.h"

namespace dyad::cli {
namespace {

// Only a known format counts, since mktemp's names and numbered files have a dot too.
bool is_named_like_another_format(const std::string& path) {
  constexpr std::string_view kOtherFormats[] = {
      ".arrow", ".bin",  ".bz2", ".csv",  ".dat",  ".feather",     ".gz",   ".h5",      ".hdf",
      ".hdf5",  ".jpeg", ".jpg", ".json", ".mat",  ".nc",          ".npz",  ".parquet", ".pickle",
      ".pkl",   ".png",  ".pt",  ".pth",  ".raw",  ".safetensors", ".tar",  ".tif",     ".tiff",
      ".tsv",   ".txt",  ".wav", ".xls",  ".xlsx", ".xz",          ".zarr", ".zip",     ".zst"};
  const std::string lower = lower_case(path);
  const bool names_a_member = lower.find(".npz:") != std::string::npos;
  return names_a_member ||
         std::ranges::any_of(kOtherFormats, [&](auto suffix) { return lower.ends_with(suffix); });
}

void write_with_progress(const std::filesystem::path& path, const std::string& name, const AnyArray& z) {
  Progress progress("writing " + name);
  save_npy(path, z, [&](int64_t done, int64_t total) {
    DeferredSignals::stop_if_signalled();
    progress.report(done, total);
  });
}

}  // namespace

void check_output(const std::string& path) {
  if (path.empty()) throw std::runtime_error("-o has an empty name; give a file, or - for standard output");
  if (path == "-") {
    if (isatty(STDOUT_FILENO) == 0) return;
    throw std::runtime_error("-o - would write a binary file to the terminal; leave it out to print z");
  }
  if (trimmed(path) != path) {
    throw std::runtime_error(
        fmt::format("the output's name, '{}', has a space or a line end at one end", printable(path)));
  }
  if (is_named_like_another_format(path)) {
    throw std::runtime_error(
        fmt::format("-o writes only .npy files, and {} is named like another format; name a .npy file, or "
                    "leave -o out to print z",
                    printable(path)));
  }
  if (save_npy_would_replace_other_data(path)) {
    throw std::runtime_error(fmt::format(
        "-o would replace {}, which is not a .npy file; name another output, or remove that file first",
        printable(path)));
  }
}

void write_output(const std::string& path, const AnyArray& z) {
  if (path == "-") {
    try {
      return write_with_progress("/proc/self/fd/1", "standard output", z);
    } catch (const std::system_error& error) {
      throw std::system_error(error.code(), "cannot write to standard output");
    }
  }
  // A pipe leaves nothing to clean up, and a write to one may wait for ever, so signals must act at once.
  std::error_code missing;
  const auto status = std::filesystem::status(path, missing);
  std::optional<DeferredSignals> deferred;
  if (is_regular_file(status) || !exists(status)) deferred.emplace();
  write_with_progress(path, std::filesystem::path(path).filename(), z);
}

}  // namespace dyad::cli
