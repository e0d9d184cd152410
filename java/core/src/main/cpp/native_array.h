// The native half of an NDArray.
#pragma once

#include <dyad/any_array.h>

#include "resource.h"

namespace dyad::jvm {

class NativeArray final : public Resource {
 public:
  // Takes a new array, and counts its elements against the cap.
  explicit NativeArray(const AnyArray& made) : array_(made) {
    constexpr size_t kFewBytes = 256;  // What every Resource is charged covers these too.
    const size_t bytes = static_cast<size_t>(made.size()) * size_of(made.type());
    if (bytes > kFewBytes) charge_ = std::make_shared<const Charge>(bytes);
  }

  // Takes a view of memory that Java owns, which is not counted.
  struct Lent {};
  NativeArray(const AnyArray& view, Lent /*unused*/) : array_(view) {}

  // Takes a view of the parent's elements.
  NativeArray(const AnyArray& view, const NativeArray& parent) : array_(view), charge_(parent.charge_) {}

  [[nodiscard]] const AnyArray& array() const { return array_; }

 private:
  AnyArray array_;
  std::shared_ptr<const Charge> charge_;
};

}  // namespace dyad::jvm
