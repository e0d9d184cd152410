#pragma once

#include <ops/attributes.h>

#include <stdexcept>

namespace dyad::detail::npy {

// A file is not one that Dyad can load. The message is a clause about "it", which load_npy puts after the
// file's name.
struct BadContent : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace dyad::detail::npy
