// Hands out the numbers of buffers for a task's values, and reuses those that are no longer read.
#pragma once

#include <ops/attributes.h>

#include <algorithm>
#include <vector>

namespace dyad::detail {

class Slots {
 public:
  // A slot that step `now` may write, and that then holds its value up to step `last_use`.
  int claim(int now, int last_use) {
    const auto slot =
        std::ranges::find_if(held_until_, [&](int until) { return until < now; }) - held_until_.begin();
    if (slot == count()) held_until_.emplace_back();
    held_until_[slot] = last_use;
    return static_cast<int>(slot);
  }

  [[nodiscard]] int count() const { return static_cast<int>(held_until_.size()); }

 private:
  std::vector<int> held_until_;
};

}  // namespace dyad::detail
