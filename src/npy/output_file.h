// Writes to whatever a path names. Each failure throws std::system_error.
#pragma once

#include <optional>

#include "npy/draft.h"

namespace dyad::detail::npy {

// Whether the path leads to an existing regular file, which an OutputFile would replace.
bool is_replaced(const std::filesystem::path& path);

// A regular file changes only in commit(). A pipe, a device or an open descriptor, such as /dev/stdout, gets
// the bytes as they come.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  void write(std::string_view bytes) const { (draft_ ? draft_->file() : direct_.value()).write(bytes); }

  // Waits until the bytes are on the disk, so that a crash after commit() cannot leave an empty file.
  void flush() const;

  void commit();

 private:
  std::optional<Draft> draft_;
  std::optional<Descriptor> direct_;
};

}  // namespace dyad::detail::npy
