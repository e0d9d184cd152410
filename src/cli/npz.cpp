#include "npz.h"

#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <vector>

#include "text.h"

namespace dyad::cli {
namespace {

constexpr std::string_view kMemberSuffix = ".npy";

[[noreturn]] void refuse_archive(const std::string& label, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", label, cause));
}

void require_intact(int status, const std::string& label) {
  if (status == UNZ_CRCERROR) refuse_archive(label, "it is damaged: its checksum does not match");
  if (status < 0) refuse_archive(label, "it is a truncated or damaged .npz archive");
}

struct ArchiveCloser {
  void operator()(unzFile archive) const { unzClose(archive); }
};
using Archive = std::unique_ptr<std::remove_pointer_t<unzFile>, ArchiveCloser>;

// minizip reads the file that is already open, which may have no path, and leaves it open.
Archive open_archive(InputFile& file) {
  zlib_filefunc64_def functions{};
  fill_fopen64_filefunc(&functions);
  functions.opaque = file.seekable();
  functions.zopen64_file = [](void* opened, const void* /*path*/, int /*mode*/) { return opened; };
  functions.zclose_file = [](void* /*opened*/, void* /*stream*/) { return 0; };
  Archive archive(unzOpen2_64("", &functions));
  require_intact(archive == nullptr ? UNZ_BADZIPFILE : UNZ_OK, file.name());
  return archive;
}

struct Member {
  std::string path;
  unz_file_info64 info;
  unz64_file_pos position;

  [[nodiscard]] std::string_view array_name() const {
    return std::string_view(path).substr(0, path.size() - (is_npy() ? kMemberSuffix.size() : 0));
  }
  [[nodiscard]] bool is_npy() const { return path.ends_with(kMemberSuffix); }
};

// Leaves out folders, and the shadow files that macOS adds when it makes an archive.
std::vector<Member> list_members(unzFile archive, const std::string& label) {
  std::vector<Member> members;
  std::string path(UINT16_MAX, '\0');
  for (int status = unzGoToFirstFile(archive); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(archive)) {
    require_intact(status, label);
    Member member{};
    require_intact(
        unzGetCurrentFileInfo64(archive, &member.info, path.data(), path.size(), nullptr, 0, nullptr, 0),
        label);
    require_intact(unzGetFilePos64(archive, &member.position), label);
    member.path = path.substr(0, member.info.size_filename);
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
  MemberBytes(unzFile archive, const Member& member, std::string label)
      : archive_(archive), label_(std::move(label)), size_(member.info.uncompressed_size) {
    constexpr unsigned kIsEncrypted = 1;
    constexpr unsigned kStored = 0;
    const auto method = member.info.compression_method;
    if ((member.info.flag & kIsEncrypted) != 0) refuse_archive(label_, "it is encrypted");
    if (method != kStored && method != Z_DEFLATED) {
      refuse_archive(label_, fmt::format("it is compressed by zip method {}, and Dyad reads stored and "
                                         "deflated arrays, as NumPy writes them",
                                         method));
    }
    require_intact(unzGoToFilePos64(archive_, &member.position), label_);
    require_intact(unzOpenCurrentFile(archive_), label_);
  }

  // minizip compares the checksum only once every byte has been read.
  void verify() {
    std::string rest(1 << 16, '\0');
    while (read(rest.data(), rest.size()) > 0) {
    }
    require_intact(unztell64(archive_) == size_ ? unzCloseCurrentFile(archive_) : UNZ_BADZIPFILE, label_);
  }

 protected:
  size_t read(char* to, size_t count) override {
    size_t done = 0;
    while (done < count) {
      const auto wanted = static_cast<unsigned>(std::min<size_t>(count - done, INT32_MAX));
      const int found = unzReadCurrentFile(archive_, to + done, wanted);
      require_intact(found, label_);
      if (found == 0) break;
      done += static_cast<size_t>(found);
    }
    return done;
  }

 private:
  unzFile archive_;
  std::string label_;
  uint64_t size_;
};

}  // namespace

bool is_npz(InputFile& file) { return file.peek() == "PK\3\4" || file.peek() == "PK\5\6"; }

void read_npz_member(InputFile& file, const std::optional<std::string>& name,
                     const std::function<void(ByteSource&, const std::string&)>& load) {
  // An archive with no members starts with its closing record, which minizip takes for damage.
  if (file.peek() == "PK\5\6") refuse_archive(file.name(), "it holds no arrays");
  const Archive archive = open_archive(file);
  const std::vector<Member> members = list_members(archive.get(), file.name());
  if (members.empty()) refuse_archive(file.name(), "it holds no arrays");
  const Member member = name ? find_named(members, *name, file.name()) : find_only(members, file.name());
  const std::string label = fmt::format("{}:{}", file.name(), printable(member.array_name()));
  MemberBytes bytes(archive.get(), member, label);
  load(bytes, label);
  bytes.verify();
}

}  // namespace dyad::cli
