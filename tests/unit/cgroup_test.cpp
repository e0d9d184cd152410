// Reads limits from copies of the files that Linux shows in containers and under systemd.
#include "engine/cgroup.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "support/catch.h"

namespace dyad::test {
namespace {

using detail::read_cpu_quota;
using detail::read_memory_limit;

constexpr int64_t kNoLimit = 0;

// `files` are by their path under /sys/fs/cgroup.
int64_t limit_with(decltype(&read_cpu_quota) read, const std::string& cgroups, const std::string& mounts,
                   const std::map<std::string, std::string>& files) {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("dyad-cgroup-" + std::to_string(getpid()));
  const auto write = [&](const std::string& path, const std::string& text) {
    fs::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  };
  write("proc/self/cgroup", cgroups);
  write("proc/self/mountinfo", "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n" + mounts);
  for (const auto& [path, text] : files) write("sys/fs/cgroup/" + path, text);
  const std::optional<int64_t> limit = read(root);
  fs::remove_all(root);
  return limit.value_or(kNoLimit);
}

constexpr const char* kUnifiedMount =
    "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate";

TEST_CASE("a quota of cgroup v2 is rounded up to whole cores") {
  const auto quota = [](const char* text) {
    return limit_with(read_cpu_quota, "0::/", kUnifiedMount, {{"cpu.max", text}});
  };
  CHECK(quota("200000 100000") == 2);
  CHECK(quota("250000 100000") == 3);
  CHECK(quota("1000 100000") == 1);
  CHECK(quota("max 100000") == kNoLimit);
  CHECK(quota("100000 0") == kNoLimit);
  CHECK(quota("") == kNoLimit);
}

TEST_CASE("the tightest quota of a group and its ancestors counts") {
  CHECK(limit_with(read_cpu_quota, "0::/pods/a:b/app", kUnifiedMount,
                   {{"pods/cpu.max", "800000 100000"},
                    {"pods/a:b/cpu.max", "300000 100000"},
                    {"pods/a:b/app/cpu.max", "500000 100000"},
                    {"pods/other/cpu.max", "100000 100000"}}) == 3);
}

TEST_CASE("a quota of cgroup v1 is found in the cpu controller's mount") {
  const auto quota = [](const std::string& top_group, const std::string& folder, const char* microseconds) {
    return limit_with(
        read_cpu_quota, "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/",
        "31 22 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n32 22 0:28 " + top_group +
            " /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct",
        {{folder + "/cpu.cfs_quota_us", microseconds}, {folder + "/cpu.cfs_period_us", "50000"}});
  };
  CHECK(quota("/", "cpu,cpuacct/docker/abc", "200000") == 4);
  CHECK(quota("/", "cpu,cpuacct/docker/abc", "-1") == kNoLimit);
  CHECK(quota("/", "cpuset/docker/abc", "200000") == kNoLimit);
  // A container's mount shows only its own group, or one above it.
  CHECK(quota("/docker/abc", "cpu,cpuacct", "100000") == 2);
  CHECK(quota("/docker", "cpu,cpuacct/abc", "100000") == 2);
}

TEST_CASE("the tightest memory limit of a nested group and its ancestors counts") {
  const auto limit = [](const char* of_parent, const char* of_group) {
    return limit_with(read_memory_limit, "0::/system.slice/job", kUnifiedMount,
                      {{"system.slice/memory.max", of_parent},
                       {"system.slice/job/memory.max", of_group},
                       {"system.slice/other/memory.max", "4096"}});
  };
  CHECK(limit("max", "8589934592") == int64_t{8} << 30);
  CHECK(limit("1073741824", "8589934592") == 1 << 30);
  CHECK(limit("1073741824", "max") == 1 << 30);
  CHECK(limit("max", "max") == kNoLimit);
  CHECK(limit_with(read_memory_limit, "0::/", kUnifiedMount, {{"memory.max", "1048576"}}) == 1 << 20);
}

TEST_CASE("a memory limit of cgroup v1 is found in the memory controller's group") {
  CHECK(limit_with(read_memory_limit, "4:cpu:/other\n3:memory:/slurm/job",
                   "31 22 0:27 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n"
                   "32 22 0:28 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory",
                   {{"memory/memory.limit_in_bytes", "9223372036854771712"},
                    {"memory/slurm/job/memory.limit_in_bytes", "2097152"},
                    {"memory/other/memory.limit_in_bytes", "4096"}}) == 2 << 20);
}

TEST_CASE("a system without control groups has no limits") {
  CHECK(limit_with(read_memory_limit, "", "", {}) == kNoLimit);
  CHECK(limit_with(read_cpu_quota, "", "", {}) == kNoLimit);
  CHECK_FALSE(read_cpu_quota("/no/such/folder"));
}

}  // namespace
}  // namespace dyad::test
