#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace dyad::detail {

struct HostDeleter {
  void operator()(void* data) const { std::free(data); }
};
using HostMemory = std::unique_ptr<void, HostDeleter>;

// Unset bytes that start on a cache line, in huge pages if they are many. Throws dyad::Error.
HostMemory allocate_on_host(size_t bytes, std::string_view purpose = "an array");

}  // namespace dyad::detail
