#include "byte_source.h"

#include <algorithm>

namespace dyad::cli {

std::string_view ByteSource::peek() {
  if (gptr() == egptr())
    setg(peeked_.data(), peeked_.data(), peeked_.data() + read(peeked_.data(), peeked_.size()));
  return {gptr(), egptr()};
}

ByteSource::int_type ByteSource::underflow() {
  return peek().empty() ? traits_type::eof() : traits_type::to_int_type(*gptr());
}

std::streamsize ByteSource::xsgetn(char* to, std::streamsize count) {
  const std::streamsize peeked = std::min<std::streamsize>(count, egptr() - gptr());
  std::copy_n(gptr(), peeked, to);
  gbump(static_cast<int>(peeked));
  return peeked + static_cast<std::streamsize>(read(to + peeked, static_cast<size_t>(count - peeked)));
}

}  // namespace dyad::cli
