#pragma once

#include <ops/attributes.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace dyad::detail {

struct HostDeleter {
  void operator()(void* data) const { std::free(data); }
};
using HostMemory = std::unique_ptr<void, HostDeleter>;

// Gives unset bytes that start on a cache line, in huge pages if they are many, or null if there is no room.
HostMemory try_allocate_on_host(size_t bytes);
// Does the same, but throws a dyad::Error that names the purpose.
HostMemory allocate_on_host(size_t bytes, std::string_view purpose);

}  // namespace dyad::detail
