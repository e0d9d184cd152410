#include "npz.h"

#include <fmt/format.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <vector>

#include "text.h"

namespace dyad::cli {
namespace {

constexpr std::string_view kMemberSuffix = ".npy";

[[noreturn]] void refuse_archive(const std::string& label, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", label, cause));
}

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(int file, const std::string& label) {
  // libzip closes the descriptor that it is given, but only if it succeeds.
  const int descriptor = dup(file);
  int reason = 0;
  Archive archive(zip_fdopen(descriptor, 0, &reason), zip_discard);
  if (archive != nullptr) return archive;
  close(descriptor);
  refuse_archive(label, fmt::format("it is a truncated or damaged .npz archive (libzip's error {})", reason));
}

struct Member {
  std::string path;
  uint64_t index;

  [[nodiscard]] std::string_view array_name() const {
    return std::string_view(path).substr(0, path.size() - (is_npy() ? kMemberSuffix.size() : 0));
  }
  [[nodiscard]] bool is_npy() const { return path.ends_with(kMemberSuffix); }
};

// Leaves out folders, and the shadow files that macOS adds when it makes an archive.
std::vector<Member> list_members(zip_t* archive, const std::string& label) {
  std::vector<Member> members;
  const auto count = static_cast<uint64_t>(zip_get_num_entries(archive, 0));
  for (uint64_t index = 0; index < count; ++index) {
    const char* path = zip_get_name(archive, index, ZIP_FL_ENC_GUESS);
    if (path == nullptr) refuse_archive(label, zip_strerror(archive));
    const Member member{path, index};
    if (!member.path.ends_with('/') && !member.path.starts_with("__MACOSX/")) members.push_back(member);
  }
  return members;
}

std::string list_names(const std::vector<Member>& members) {
  constexpr size_t kMostListed = 12;
  std::string names;
  for (size_t i = 0; i < std::min(members.size(), kMostListed); ++i)
    names += fmt::format("{}{}", i == 0 ? "" : ", ", printable(members[i].array_name()));
  return members.size() > kMostListed ? fmt::format("{} and {} more", names, members.size() - kMostListed)
                                      : names;
}

// As in NumPy, a whole path comes before a name that lacks the suffix, and the later of two alike counts.
Member find_named(const std::vector<Member>& members, const std::string& name, const std::string& label) {
  for (const std::string& path : {name, name + std::string(kMemberSuffix)}) {
    const auto found = std::ranges::find(members.rbegin(), members.rend(), path, &Member::path);
    if (found != members.rend()) return *found;
  }
  refuse_archive(label,
                 fmt::format("it has no array '{}'; it holds {}", printable(name), list_names(members)));
}

Member find_only(std::vector<Member> members, const std::string& label) {
  // Some writers leave the suffix out, and others add files that are not arrays.
  if (std::ranges::any_of(members, &Member::is_npy))
    std::erase_if(members, [](const Member& member) { return !member.is_npy(); });
  if (members.size() == 1) return members[0];
  refuse_archive(label, fmt::format("it holds {}; choose one, as in {}:{}", list_names(members),
                                    label == kStandardInputName ? "/dev/stdin" : label,
                                    printable(members[0].array_name())));
}

class MemberBytes : public ByteSource {
 public:
  MemberBytes(zip_t* archive, const Member& member, std::string label)
      : file_(zip_fopen_index(archive, member.index, 0), zip_fclose), label_(std::move(label)) {
    if (file_ == nullptr)
      refuse_archive(label_, fmt::format("it cannot be unpacked: {}", zip_strerror(archive)));
  }

  // libzip compares the checksum when a read meets the end.
  void verify() {
    std::string rest(1 << 16, '\0');
    for (size_t found = rest.size(); found == rest.size();) found = read(rest.data(), rest.size());
  }

 protected:
  size_t read(char* to, size_t count) override {
    size_t done = 0;
    while (done < count) {
      const int64_t found = zip_fread(file_.get(), to + done, count - done);
      if (found < 0) refuse_archive(label_, fmt::format("it is damaged: {}", zip_file_strerror(file_.get())));
      if (found == 0) break;
      done += static_cast<size_t>(found);
    }
    return done;
  }

 private:
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  std::string label_;
};

}  // namespace

void read_npz_member(int file, const std::string& file_name, const std::optional<std::string>& name,
                     const MemberLoader& load) {
  const Archive archive = open_archive(file, file_name);
  const std::vector<Member> members = list_members(archive.get(), file_name);
  if (members.empty()) refuse_archive(file_name, "it holds no arrays");
  const Member member = name ? find_named(members, *name, file_name) : find_only(members, file_name);
  const std::string label = fmt::format("{}:{}", file_name, printable(member.array_name()));
  MemberBytes bytes(archive.get(), member, label);
  load(bytes, label);
  bytes.verify();
}

}  // namespace dyad::cli
