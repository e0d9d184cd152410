#include "npy/output_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>

namespace dyad::detail::npy {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

bool is_in_proc(const fs::path& path) {
  struct statfs file_system{};
  return statfs(folder_of(path).c_str(), &file_system) == 0 && file_system.f_type == PROC_SUPER_MAGIC;
}

// Follows symbolic links, also to a file that does not exist yet. It stops at a link in /proc, which stands
// for an open file: that link's text is only a description, such as "pipe:[7]" or "/tmp/a (deleted)".
fs::path follow_links(fs::path path) {
  std::error_code unreadable;
  while (fs::is_symlink(path, unreadable) && !is_in_proc(path))
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

// Returns N if the path is this process's /proc/self/fd/N under any name, such as /dev/fd/N.
std::optional<int> own_descriptor(const fs::path& path) {
  const std::string name = path.filename();
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc() || *end != '\0') return std::nullopt;
  std::error_code missing;
  for (const char* own : {"/proc/self/fd", "/proc/thread-self/fd"})
    if (folder_of(path) == own || fs::equivalent(folder_of(path), own, missing)) return number;
  return std::nullopt;
}

}  // namespace

bool is_replaced(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing) && !is_in_proc(follow_links(path));
}

OutputFile::OutputFile(const fs::path& path) {
  const std::string& name = path.native();
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  // This also refuses a cycle of links, which follow_links would never leave.
  require_written(exists || (errno == ENOENT && path.has_filename()), name);

  const fs::path target = follow_links(path);
  if (const auto number = own_descriptor(target)) {
    // A duplicate shares the position and the append mode. Opening the path again would lose both.
    direct_.emplace(fcntl(*number, F_DUPFD_CLOEXEC, 0), name);
  } else if (exists && !S_ISREG(status.st_mode)) {
    direct_.emplace(open(target.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), name);
  } else if (is_in_proc(target)) {
    // Another process has this file open, and what it has written must stay.
    direct_.emplace(open(target.c_str(), O_WRONLY | O_CLOEXEC | O_APPEND), name);
  } else {
    draft_.emplace(target, name);
  }
}

void OutputFile::flush() const {
  if (draft_) draft_->file().require(fsync(draft_->file().number()) == 0);
}

void OutputFile::commit() {
  if (draft_) draft_->publish();
}

}  // namespace dyad::detail::npy
