#include "cpu/pool/text_file.h"

#include <fcntl.h>
#include <unistd.h>

namespace dyad::detail::cpu {

std::string read_text_file(const std::string& path) {
  std::string text;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  char buffer[1024];
  for (ssize_t count = 0; (count = read(file, buffer, sizeof buffer)) > 0;)
    text.append(buffer, static_cast<size_t>(count));
  close(file);
  return text;
}

}  // namespace dyad::detail::cpu
