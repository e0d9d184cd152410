#include "npy/draft.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "npy/permissions.h"

namespace dyad::detail::npy {
namespace {

std::filesystem::path hidden_path_beside(const std::filesystem::path& target) {
  std::random_device random;
  const std::filesystem::path folder = target.has_parent_path() ? target.parent_path() : ".";
  return folder / fmt::format(".dyad-{:08x}{:08x}", random(), random());
}

}  // namespace

Draft::Draft(std::filesystem::path target, std::string name)
    : target_(std::move(target)),
      name_(std::move(name)),
      replaces_a_file_(access(target_.c_str(), F_OK) == 0),
      hidden_path_(hidden_path_beside(target_)),
      file_(open_file(), name_) {}

Draft::~Draft() {
  if (has_hidden_path_) unlink(hidden_path_.c_str());
}

int Draft::open_file() {
  // A rename needs no permission from the file that it replaces, but a read-only file must stay as it is.
  if (replaces_a_file_) require_written(faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) == 0, name_);

  // The kernel applies the umask and the folder's default ACL to a new file. A replacement stays private
  // until it gets the old file's permissions.
  const mode_t mode = replaces_a_file_ ? 0600 : 0666;
  // Only /proc can give a name to a file that has none. NFS and FAT cannot make such a file.
  if (access("/proc/self/fd", X_OK) == 0) {
    const int unnamed = open(hidden_path_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (unnamed >= 0) return unnamed;
  }
  const int named = open(hidden_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  if (named < 0 && errno == EACCES && replaces_a_file_)
    throw std::system_error(EACCES, std::generic_category(), "cannot write in the folder of " + name_);
  has_hidden_path_ = named >= 0;
  return named;
}

void Draft::publish() {
  const bool can_take_its_place = !replaces_a_file_ || copy_permissions(target_, file_.number());
  if (!can_take_its_place || !rename_to_target()) copy_into_target();
}

// Returns false if the target is a mount point, as a single file that is shared with a container is.
bool Draft::rename_to_target() {
  if (!has_hidden_path_) {
    const std::string unnamed = fmt::format("/proc/self/fd/{}", file_.number());
    file_.require(linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, hidden_path_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    has_hidden_path_ = true;
  }
  if (rename(hidden_path_.c_str(), target_.c_str()) != 0) {
    file_.require(errno == EBUSY);
    return false;
  }
  has_hidden_path_ = false;
  return true;
}

// Only root can make a file for another owner, so this is how anyone else keeps a colleague's file theirs.
void Draft::copy_into_target() const {
  const Descriptor target(open(target_.c_str(), O_WRONLY | O_CLOEXEC), name_);
  const off_t size = lseek(file_.number(), 0, SEEK_END);
  // A full disk or quota is found here, before the first old byte is overwritten.
  target.require(fallocate(target.number(), FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP);
  std::string buffer(1 << 20, '\0');
  for (off_t done = 0; done < size;) {
    const ssize_t count = pread(file_.number(), buffer.data(), buffer.size(), done);
    file_.require(count > 0);
    target.write({buffer.data(), static_cast<size_t>(count)});
    done += count;
  }
  target.require(ftruncate(target.number(), size) == 0 && fsync(target.number()) == 0);
}

}  // namespace dyad::detail::npy
