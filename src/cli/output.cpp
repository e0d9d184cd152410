#include "output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include <dyad/npy.h>
#include "npz.h"
#include "operand.h"
#include "progress.h"
#include "signals.h"

namespace dyad::cli {
namespace {

void write_with_progress(const std::filesystem::path& path, const std::string& name, const AnyArray& z) {
  Progress progress("writing " + name);
  save_npy(path, z, [&](int64_t done, int64_t total) {
    DeferredSignals::stop_if_signalled();
    progress.report(done, total);
  });
}

}  // namespace

void check_output(const std::string& path, const std::vector<std::string>& operands) {
  if (path.empty()) throw std::runtime_error("-o has an empty name; give a file, or - for standard output");
  if (path == "-") {
    if (isatty(STDOUT_FILENO) == 0) return;
    throw std::runtime_error("-o - would write a binary file to the terminal; leave it out to print z");
  }
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return;
  for (const std::string& operand : operands) {
    const std::string file = operand == "-" ? "/dev/stdin" : split_array_path(operand).file;
    if (parse_number(operand) || !std::filesystem::equivalent(file, path, missing)) continue;
    if (InputFile archive(path); is_npz(archive)) {
      throw std::runtime_error(fmt::format(
          "-o would replace the whole archive {} with one array; name a .npy file", archive.name()));
    }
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
