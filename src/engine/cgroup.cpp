#include "engine/cgroup.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

namespace dyad::detail {
namespace {

enum class CgroupVersion { V1, V2 };

// Gives nothing for a file that cannot be read. Streams take locks, which a forked child could find held.
std::string read_text_file(const std::string& path) {
  std::string text;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  char buffer[1024];
  for (ssize_t count = 0; (count = read(file, buffer, sizeof buffer)) > 0;)
    text.append(buffer, static_cast<size_t>(count));
  close(file);
  return text;
}

std::vector<std::string_view> split_at(char separator, std::string_view text) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

bool lists(std::string_view controllers, std::string_view controller) {
  return std::ranges::count(split_at(',', controllers), controller) > 0;
}

// A line of /proc/self/cgroup is "number:controllers:path". The line of v2 lists no controllers.
std::optional<std::string_view> find_group(std::string_view cgroups, CgroupVersion version,
                                           std::string_view controller) {
  for (const std::string_view line : split_at('\n', cgroups)) {
    const std::vector<std::string_view> fields = split_at(':', line);
    if (fields.size() >= 3 &&
        (version == CgroupVersion::V1 ? lists(fields[1], controller) : fields[1].empty()))
      return line.substr(fields[0].size() + fields[1].size() + 2);
  }
  return std::nullopt;
}

struct CgroupMount {
  CgroupVersion version;
  std::string_view top_group;  // the group that the folder shows
  std::string_view folder;
};

// A line of /proc/self/mountinfo is "id parent device root folder options... - type source options".
std::optional<CgroupMount> parse_mount(std::string_view line, std::string_view controller) {
  const std::vector<std::string_view> fields = split_at(' ', line);
  if (fields.size() < 10) return std::nullopt;
  const std::string_view type = fields[fields.size() - 3];
  if (type == "cgroup2") return CgroupMount{CgroupVersion::V2, fields[3], fields[4]};
  if (type == "cgroup" && lists(fields.back(), controller))
    return CgroupMount{CgroupVersion::V1, fields[3], fields[4]};
  return std::nullopt;
}

// The group's path below the mount, or the mount itself if a container shows the group under another name.
std::string_view path_in_mount(std::string_view group, const CgroupMount& mount) {
  if (mount.top_group == "/") return group.starts_with("/..") ? "" : group;
  if (!group.starts_with(mount.top_group)) return "";
  group.remove_prefix(mount.top_group.size());
  return group.starts_with('/') ? group : "";
}

// Gives 0 for text that starts with no number, such as "max".
int64_t leading_number(std::string_view text) {
  int64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::optional<int64_t> quota_in_folder(const std::string& folder, CgroupVersion version) {
  int64_t quota = 0;
  int64_t period = 0;
  if (version == CgroupVersion::V1) {
    quota = leading_number(read_text_file(folder + "/cpu.cfs_quota_us"));
    period = leading_number(read_text_file(folder + "/cpu.cfs_period_us"));
  } else {
    const std::string both = read_text_file(folder + "/cpu.max");
    quota = leading_number(both);
    period = leading_number(split_at(' ', both).back());
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota - 1) / period + 1;
}

std::optional<int64_t> memory_limit_in_folder(const std::string& folder, CgroupVersion version) {
  const char* name = version == CgroupVersion::V1 ? "/memory.limit_in_bytes" : "/memory.max";
  const int64_t limit = leading_number(read_text_file(folder + name));
  return limit > 0 ? std::optional(limit) : std::nullopt;
}

using LimitInFolder = std::optional<int64_t> (*)(const std::string& folder, CgroupVersion version);

std::optional<int64_t> tightest_limit(const std::string& root, std::string_view controller,
                                      LimitInFolder limit_in) {
  const std::string cgroups = read_text_file(root + "/proc/self/cgroup");
  const std::string mounts = read_text_file(root + "/proc/self/mountinfo");
  std::optional<int64_t> tightest;
  for (const std::string_view line : split_at('\n', mounts)) {
    const std::optional<CgroupMount> mount = parse_mount(line, controller);
    if (!mount) continue;
    const std::optional<std::string_view> group = find_group(cgroups, mount->version, controller);
    if (!group) continue;

    // The path's first name is empty, so the walk starts at the mount.
    std::string folder = root + std::string(mount->folder);
    for (const std::string_view name : split_at('/', path_in_mount(*group, *mount))) {
      folder.append("/").append(name);
      const std::optional<int64_t> limit = limit_in(folder, mount->version);
      if (limit && (!tightest || *limit < *tightest)) tightest = limit;
    }
  }
  return tightest;
}

}  // namespace

std::optional<int64_t> read_cpu_quota(const std::string& root) {
  return tightest_limit(root, "cpu", quota_in_folder);
}

std::optional<int64_t> read_memory_limit(const std::string& root) {
  return tightest_limit(root, "memory", memory_limit_in_folder);
}

}  // namespace dyad::detail
