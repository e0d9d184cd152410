// A stream buffer for anything that can read a run of bytes.
#pragma once

#include <array>
#include <streambuf>
#include <string_view>

namespace dyad::cli {

// It reads no further than it is asked to, so that the next array in a pipe stays there.
class ByteSource : public std::streambuf {
 public:
  // Returns the next four bytes, or fewer at the end, and leaves them to be read.
  std::string_view peek();

 protected:
  // Reads fewer bytes than `count` only at the end. A failure throws.
  virtual size_t read(char* to, size_t count) = 0;

  int_type underflow() override;
  std::streamsize xsgetn(char* to, std::streamsize count) override;

 private:
  std::array<char, 4> peeked_{};
};

}  // namespace dyad::cli
