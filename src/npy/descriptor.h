// An open file descriptor that is written to.
#pragma once

#include <ops/attributes.h>

#include <string>
#include <string_view>

namespace dyad::detail::npy {

// Throws std::system_error with errno's reason, for the output of this name, unless a call succeeded.
void require_written(bool succeeded, const std::string& name);

class Descriptor {
 public:
  // It owns `number`, which is the result of a call such as open. If that failed, it throws errno's reason.
  Descriptor(int number, const std::string& name);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

  // Writes all of the bytes, also to a descriptor that does not block.
  void write(std::string_view bytes) const;

  void require(bool succeeded) const { require_written(succeeded, name_); }

 private:
  int number_;
  std::string name_;
};

}  // namespace dyad::detail::npy
