#pragma once

#include <dyad/dyad.h>
#include <ops/attributes.h>

#include <stdexcept>
#include <string>

namespace dyad::inline DYAD_ABI {

// What Dyad's C++ interface throws. z is left as dyad_status describes.
class DYAD_EXPORT Error : public std::runtime_error {
 public:
  Error(dyad_status status, const std::string& message) : std::runtime_error(message), status_(status) {}

  // What the C interface returns for this error.
  [[nodiscard]] dyad_status status() const noexcept { return status_; }

 private:
  dyad_status status_;
};

}  // namespace dyad::inline DYAD_ABI
