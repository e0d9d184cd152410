// A file, a pipe or standard input, open for reading.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "byte_source.h"

namespace dyad::cli {

inline constexpr const char* kStandardInputName = "standard input";

// Each failure throws an error that names the file and the system's reason.
class InputFile : public ByteSource {
 public:
  // The path - is standard input.
  explicit InputFile(const std::string& path);

  // This is what messages call it.
  [[nodiscard]] const std::string& name() const { return name_; }

  // This is for a reader that jumps about in the file. A pipe's bytes go to a temporary file first.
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

  [[nodiscard]] bool can_seek() const;
  void require(bool succeeded) const;

  std::string name_;
  File file_;
};

}  // namespace dyad::cli
