#include "host_array.h"

#include <dyad/detail/any_view.h>
#include <fmt/format.h>

#include <fstream>
#include <stdexcept>

namespace dyad::cli {
namespace {

// Past a control group's limit, an allocation succeeds and the process is killed when it fills it.
size_t container_limit() {
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (size_t limit = 0; std::ifstream(path) >> limit) return limit;
  }
  return SIZE_MAX;
}

// Null if there is not enough memory.
std::shared_ptr<void> allocate(DType type, const Shape& shape, size_t bytes) try {
  static size_t held = 0;
  if (bytes > container_limit() - held) return nullptr;
  const auto storage = detail::allocate_array(type, shape, Device::cpu()).storage;
  held += bytes;
  return {storage.get(), [storage, bytes](void* /*data*/) { held -= bytes; }};
} catch (const Error& error) {
  if (error.status() != DYAD_OUT_OF_MEMORY) throw;
  return nullptr;
}

}  // namespace

HostArray::HostArray(DType type, Shape shape, char order)
    : type_(type),
      shape_(std::move(shape)),
      order_(order),
      bytes_(detail::bytes_for(type, shape_)),
      data_(allocate(type, shape_, bytes_)) {
  if (data_ == nullptr) {
    throw std::runtime_error(fmt::format("there is not enough memory for a {} array of shape {} ({} bytes)",
                                         detail::name_of(type_), detail::format_shape(shape_), bytes_));
  }
}

}  // namespace dyad::cli
