#include "npy/permissions.h"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <optional>
#include <sstream>

namespace dyad::detail::npy {
namespace {

using Attributes = std::map<std::string, std::string>;

// These vouch for the old contents, so they must not pass to new ones.
bool is_bound_to_contents(const std::string& name) {
  return name == "security.capability" || name == "security.ima" || name == "security.evm";
}

// Returns a file's extended attributes, or nothing if one cannot be read. The file is a path or a descriptor.
template <class File, class List, class Get>
std::optional<Attributes> read_attributes(File file, List list, Get get) {
  std::string buffer(std::max(XATTR_LIST_MAX, XATTR_SIZE_MAX), '\0');
  const ssize_t list_size = list(file, buffer.data(), buffer.size());
  if (list_size < 0) return errno == ENOTSUP ? std::optional(Attributes()) : std::nullopt;
  Attributes attributes;
  std::istringstream names(buffer.substr(0, static_cast<size_t>(list_size)));
  for (std::string name; std::getline(names, name, '\0');) {
    if (is_bound_to_contents(name)) continue;
    const ssize_t size = get(file, name.c_str(), buffer.data(), buffer.size());
    if (size < 0) return std::nullopt;
    attributes[name] = buffer.substr(0, static_cast<size_t>(size));
  }
  return attributes;
}

bool copy_attributes(const std::filesystem::path& from, int to) {
  const auto wanted = read_attributes(from.c_str(), listxattr, getxattr);
  const auto present = read_attributes(to, flistxattr, fgetxattr);
  if (!wanted || !present) return false;
  // A new file inherits its folder's default ACL, which the old one may not have had.
  for (const auto& [name, value] : *present)
    if (!wanted->contains(name) && fremovexattr(to, name.c_str()) != 0) return false;
  return std::ranges::all_of(*wanted, [&](const auto& attribute) {
    const auto& [name, value] = attribute;
    const bool is_present = present->contains(name) && present->at(name) == value;
    return is_present || fsetxattr(to, name.c_str(), value.data(), value.size(), 0) == 0;
  });
}

}  // namespace

bool copy_permissions(const std::filesystem::path& from, int to) {
  struct stat wanted{};
  struct stat present{};
  if (stat(from.c_str(), &wanted) != 0 || fstat(to, &present) != 0) return false;
  // A file system without owners or modes, such as FAT, refuses these calls, but its files already agree.
  const bool has_owner = wanted.st_uid == present.st_uid && wanted.st_gid == present.st_gid;
  if (!has_owner && fchown(to, wanted.st_uid, wanted.st_gid) != 0) return false;
  if (!copy_attributes(from, to) || fstat(to, &present) != 0) return false;
  return wanted.st_mode == present.st_mode || fchmod(to, wanted.st_mode & ALLPERMS) == 0;
}

}  // namespace dyad::detail::npy
