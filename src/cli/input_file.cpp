#include "input_file.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "text.h"

namespace dyad::cli {
namespace {

// A socket, or another user's pipe, cannot be opened again through a path such as /dev/stdin.
bool names_piped_standard_input(const std::string& path) {
  struct stat named{};
  struct stat standard{};
  return stat(path.c_str(), &named) == 0 && fstat(STDIN_FILENO, &standard) == 0 && !S_ISREG(named.st_mode) &&
         named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
}

}  // namespace

void InputFile::Closer::operator()(std::FILE* file) const {
  if (file != stdin) static_cast<void>(std::fclose(file));
}

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? kStandardInputName : printable(path)),
      file_(path == "-" || names_piped_standard_input(path) ? stdin : std::fopen(path.c_str(), "rb")) {
  require(file_ != nullptr);
  if (isatty(fileno(file_.get())) == 1)
    throw std::runtime_error("cannot read " + name_ + ": it is a terminal; pipe a .npy file in");
  // Bytes that were read ahead could not be put back for the pipe's next reader.
  if (!can_seek()) require(std::setvbuf(file_.get(), nullptr, _IONBF, 0) == 0);
}

int InputFile::seekable_descriptor() {
  if (can_seek()) return fileno(file_.get());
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

bool InputFile::can_seek() const { return lseek(fileno(file_.get()), 0, SEEK_CUR) >= 0; }

void InputFile::require(bool succeeded) const {
  if (succeeded) return;
  const int reason = errno;
  throw std::system_error(reason, std::generic_category(), "cannot read " + name_);
}

}  // namespace dyad::cli
