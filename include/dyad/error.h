#pragma once

#include <dyad/dyad.h>
#include <ops/attributes.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace dyad::inline DYAD_ABI {

// What Dyad's C++ interface throws. z is left as dyad_status describes.
class DYAD_EXPORT Error : public std::runtime_error {
 public:
  // What is wrong with a bad argument.
  enum class Cause : uint8_t {
    Other,
    Type,     // The op does not take or give this element type.
    Shape,    // Shapes do not pair, or a shape is not valid.
    Value,    // A number or an extra parameter is out of range.
    Overlap,  // Two elements of the outputs share memory.
  };

  // A place in the message that names an operand.
  struct Mention {
    int operand;
    size_t start, size;
  };

  Error(dyad_status status, const std::string& message, Cause cause = Cause::Other,
        std::vector<Mention> mentions = {})
      : std::runtime_error(message),
        status_(status),
        cause_(cause),
        mentions_(std::make_shared<std::vector<Mention>>(std::move(mentions))) {}

  // What the C interface returns for this error.
  [[nodiscard]] dyad_status status() const noexcept { return status_; }
  [[nodiscard]] Cause cause() const noexcept { return cause_; }
  // Gives the operand at fault, counting the call's inputs and then its outputs, or -1 if there is none.
  [[nodiscard]] int operand() const noexcept { return mentions_->empty() ? -1 : mentions_->front().operand; }
  [[nodiscard]] std::span<const Mention> mentions() const noexcept { return *mentions_; }

 private:
  dyad_status status_;
  Cause cause_;
  std::shared_ptr<const std::vector<Mention>> mentions_;  // It is shared, so that a copy cannot throw.
};

}  // namespace dyad::inline DYAD_ABI
