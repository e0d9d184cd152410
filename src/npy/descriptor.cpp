#include "npy/descriptor.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace dyad::detail::npy {

void require_written(bool succeeded, const std::string& name) {
  if (succeeded) return;
  const int reason = errno;
  throw std::system_error(reason, std::generic_category(), "cannot write " + name);
}

Descriptor::Descriptor(int number, const std::string& name) : number_(number) {
  require_written(number >= 0, name);
  name_ = name;
}

Descriptor::~Descriptor() { close(number_); }

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{.fd = number_, .events = POLLOUT, .revents = 0};
      require(poll(&room, 1, -1) >= 0 || errno == EINTR);
    } else {
      require(errno == EINTR);
    }
  }
}

}  // namespace dyad::detail::npy
