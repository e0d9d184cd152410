// A file, a pipe or standard input, open for reading.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "byte_source.h"

namespace dyad::cli {

inline constexpr const char* kStandardInputName = "standard input";

// A stream gives each byte only once. It is standard input, a pipe or a device, under any of its names.
using StreamId = std::pair<dev_t, ino_t>;
std::optional<StreamId> stream_at(const std::string& path);

// Each failure throws an error that names the file and the system's reason.
class InputFile : public ByteSource {
 public:
  // The path - is standard input.
  explicit InputFile(const std::string& path);

  // Messages call the file by this name.
  [[nodiscard]] const std::string& name() const { return name_; }

  // Gives a file of just the unread bytes, for a reader that jumps about. A pipe is copied to a temporary
  // file.
  int seekable_descriptor();

 protected:
  size_t read(char* to, size_t count) override;
  pos_type seekoff(off_type offset, std::ios_base::seekdir from, std::ios_base::openmode mode) override;
  pos_type seekpos(pos_type position, std::ios_base::openmode mode) override;

 private:
  struct Closer {
    void operator()(std::FILE* file) const;
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  void require(bool succeeded) const;

  std::string name_;
  File file_;
};

}  // namespace dyad::cli
