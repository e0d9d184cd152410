#include "input_file.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "text.h"

namespace dyad::cli {
namespace {

// Opening /dev/stdin again would rewind a file, and fails for a socket or another user's pipe.
bool is_standard_input(const std::string& path) {
  return path == "-" || path == "/dev/stdin" || path == "/dev/fd/0" || path == "/proc/self/fd/0";
}

}  // namespace

std::optional<StreamId> stream_at(const std::string& path) {
  struct stat status{};
  const bool is_stream = is_standard_input(path)
                             ? fstat(STDIN_FILENO, &status) == 0
                             : stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
  return is_stream ? std::optional(StreamId{status.st_dev, status.st_ino}) : std::nullopt;
}

void InputFile::Closer::operator()(std::FILE* file) const {
  if (file != stdin) static_cast<void>(std::fclose(file));
}

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? kStandardInputName : printable(path)),
      file_(path == "-" || (stream_at(path) && stream_at(path) == stream_at("-"))
                ? stdin
                : std::fopen(path.c_str(), "rb")) {
  require(file_ != nullptr);
  if (isatty(fileno(file_.get())) == 1)
    throw std::runtime_error("cannot read " + name_ + ": it is a terminal; pipe a .npy file in");
  // Bytes that were read ahead could not be put back for the pipe's next reader.
  if (lseek(fileno(file_.get()), 0, SEEK_CUR) < 0)
    require(std::setvbuf(file_.get(), nullptr, _IONBF, 0) == 0);
}

int InputFile::seekable_descriptor() {
  if (pubseekoff(0, std::ios_base::cur) == 0) return fileno(file_.get());
  File copy(std::tmpfile());
  const auto require_copied = [&](bool succeeded) {
    if (!succeeded)
      throw std::system_error(errno, std::generic_category(),
                              "cannot copy " + name_ + " to a temporary file");
  };
  require_copied(copy != nullptr);
  std::string buffer(1 << 16, '\0');
  while (const auto count = static_cast<size_t>(sgetn(buffer.data(), std::ssize(buffer))))
    require_copied(std::fwrite(buffer.data(), 1, count, copy.get()) == count);
  require_copied(std::fflush(copy.get()) == 0);
  file_ = std::move(copy);
  return fileno(file_.get());
}

size_t InputFile::read(char* to, size_t count) {
  for (size_t done = 0;;) {
    done += std::fread(to + done, 1, count - done, file_.get());
    if (std::ferror(file_.get()) == 0) return done;
    // The program that made the pipe may have set it not to block.
    require(errno == EAGAIN);
    std::clearerr(file_.get());
    pollfd more{.fd = fileno(file_.get()), .events = POLLIN, .revents = 0};
    require(poll(&more, 1, -1) >= 0);
  }
}

InputFile::pos_type InputFile::seekoff(off_type offset, std::ios_base::seekdir from,
                                       std::ios_base::openmode /*mode*/) {
  const int whence = from == std::ios_base::beg ? SEEK_SET : from == std::ios_base::end ? SEEK_END : SEEK_CUR;
  const off_type peeked = whence == SEEK_CUR ? egptr() - gptr() : 0;
  if (fseeko(file_.get(), offset - peeked, whence) != 0) return -1;
  setg(nullptr, nullptr, nullptr);
  return ftello(file_.get());
}

InputFile::pos_type InputFile::seekpos(pos_type position, std::ios_base::openmode mode) {
  return seekoff(position, std::ios_base::beg, mode);
}

void InputFile::require(bool succeeded) const {
  if (succeeded) return;
  const int reason = errno;
  throw std::system_error(reason, std::generic_category(), "cannot read " + name_);
}

}  // namespace dyad::cli
