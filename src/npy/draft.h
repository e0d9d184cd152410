// The new contents of a regular file, which are kept apart until they are complete.
#pragma once

#include <filesystem>

#include "npy/descriptor.h"

namespace dyad::detail::npy {

// Where the file system allows it, a draft has no name, so not even a killed process leaves one behind.
// Elsewhere it is a hidden file beside the target, which the destructor removes.
class Draft {
 public:
  // The target is not a symbolic link, and need not exist. Errors call it `name`.
  Draft(std::filesystem::path target, std::string name);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const Descriptor& file() const { return file_; }

  // Gives the target the draft's contents. An existing target keeps its owner, group, mode and ACL.
  void publish();

 private:
  int open_file();
  bool rename_to_target();
  void copy_into_target() const;

  std::filesystem::path target_;
  std::string name_;
  bool replaces_a_file_;
  std::filesystem::path hidden_path_;
  bool has_hidden_path_ = false;  // The draft now goes by that path.
  Descriptor file_;
};

}  // namespace dyad::detail::npy
