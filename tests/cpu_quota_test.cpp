// Reads quotas from copies of the files that Linux shows in containers and under systemd.
#include "cpu/pool/cpu_quota.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "support/catch.h"

namespace dyad::test {
namespace {

constexpr int kNoQuota = 0;

// `files` are by their path under /sys/fs/cgroup.
int quota_with(const std::string& cgroups, const std::string& mounts,
               const std::map<std::string, std::string>& files) {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("dyad-quota-" + std::to_string(getpid()));
  const auto write = [&](const std::string& path, const std::string& text) {
    fs::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  };
  write("proc/self/cgroup", cgroups);
  write("proc/self/mountinfo", "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n" + mounts);
  for (const auto& [path, text] : files) write("sys/fs/cgroup/" + path, text);
  const std::optional<int> quota = detail::cpu::read_cpu_quota(root);
  fs::remove_all(root);
  return quota.value_or(kNoQuota);
}

constexpr const char* kUnifiedMount =
    "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate";

TEST_CASE("a quota of cgroup v2 is rounded up to whole cores") {
  const auto quota = [](const char* text) { return quota_with("0::/", kUnifiedMount, {{"cpu.max", text}}); };
  CHECK(quota("200000 100000") == 2);
  CHECK(quota("250000 100000") == 3);
  CHECK(quota("1000 100000") == 1);
  CHECK(quota("max 100000") == kNoQuota);
  CHECK(quota("100000 0") == kNoQuota);
  CHECK(quota("") == kNoQuota);
}

TEST_CASE("the tightest quota of a group and its ancestors counts") {
  CHECK(quota_with("0::/pods/a:b/app", kUnifiedMount,
                   {{"pods/cpu.max", "800000 100000"},
                    {"pods/a:b/cpu.max", "300000 100000"},
                    {"pods/a:b/app/cpu.max", "500000 100000"},
                    {"pods/other/cpu.max", "100000 100000"}}) == 3);
}

TEST_CASE("a quota of cgroup v1 is found in the cpu controller's mount") {
  const auto quota = [](const std::string& top_group, const std::string& folder, const char* microseconds) {
    return quota_with(
        "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/",
        "31 22 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n32 22 0:28 " + top_group +
            " /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct",
        {{folder + "/cpu.cfs_quota_us", microseconds}, {folder + "/cpu.cfs_period_us", "50000"}});
  };
  CHECK(quota("/", "cpu,cpuacct/docker/abc", "200000") == 4);
  CHECK(quota("/", "cpu,cpuacct/docker/abc", "-1") == kNoQuota);
  CHECK(quota("/", "cpuset/docker/abc", "200000") == kNoQuota);
  // A container's mount shows only its own group, or one above it.
  CHECK(quota("/docker/abc", "cpu,cpuacct", "100000") == 2);
  CHECK(quota("/docker", "cpu,cpuacct/abc", "100000") == 2);
}

TEST_CASE("a system without control groups has no quota") {
  CHECK(quota_with("", "", {}) == kNoQuota);
  CHECK_FALSE(detail::cpu::read_cpu_quota("/no/such/folder"));
}

}  // namespace
}  // namespace dyad::test
