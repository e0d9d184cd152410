#include "cpu/pool/cpu_quota.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cpu/pool/text_file.h"

namespace dyad::detail::cpu {
namespace {

enum class CgroupVersion { V1, V2 };

std::vector<std::string_view> split_at(char separator, std::string_view text) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

bool lists_cpu(std::string_view controllers) {
  return std::ranges::count(split_at(',', controllers), "cpu") > 0;
}

// A line of /proc/self/cgroup is "number:controllers:path". That of v2 lists no controllers.
std::optional<std::string_view> find_group(std::string_view cgroups, CgroupVersion version) {
  for (const std::string_view line : split_at('\n', cgroups)) {
    const std::vector<std::string_view> fields = split_at(':', line);
    if (fields.size() >= 3 && (version == CgroupVersion::V1 ? lists_cpu(fields[1]) : fields[1].empty()))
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
std::optional<CgroupMount> parse_cpu_mount(std::string_view line) {
  const std::vector<std::string_view> fields = split_at(' ', line);
  if (fields.size() < 10) return std::nullopt;
  const std::string_view type = fields[fields.size() - 3];
  if (type == "cgroup2") return CgroupMount{CgroupVersion::V2, fields[3], fields[4]};
  if (type == "cgroup" && lists_cpu(fields.back()))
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

std::optional<int> quota_in_folder(const std::string& folder, CgroupVersion version) {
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
  return static_cast<int>(std::min<int64_t>((quota - 1) / period + 1, INT_MAX));
}

}  // namespace

std::optional<int> read_cpu_quota(const std::string& root) {
  const std::string cgroups = read_text_file(root + "/proc/self/cgroup");
  const std::string mounts = read_text_file(root + "/proc/self/mountinfo");
  std::optional<int> tightest;
  for (const std::string_view line : split_at('\n', mounts)) {
    const std::optional<CgroupMount> mount = parse_cpu_mount(line);
    if (!mount) continue;
    const std::optional<std::string_view> group = find_group(cgroups, mount->version);
    if (!group) continue;

    // The path's first name is empty, so the walk starts at the mount.
    std::string folder = root + std::string(mount->folder);
    for (const std::string_view name : split_at('/', path_in_mount(*group, *mount))) {
      folder.append("/").append(name);
      const std::optional<int> quota = quota_in_folder(folder, mount->version);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
    }
  }
  return tightest;
}

}  // namespace dyad::detail::cpu
