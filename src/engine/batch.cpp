#include "engine/batch.h"

#include <algorithm>

namespace dyad::detail {

bool BatchFootprint::are_independent() {
  if (!std::ranges::is_sorted(written_, {}, &Span::start)) std::ranges::sort(written_, {}, &Span::start);
  const auto touch = [](const Span& first, const Span& second) { return first.end > second.start; };
  if (std::ranges::adjacent_find(written_, touch) != written_.end()) return false;
  for (const Span& read : read_) {
    auto other = std::ranges::upper_bound(written_, read.start, {}, &Span::end);
    for (; other != written_.end() && other->start < read.end; ++other) {
      if (other->item != read.item) return false;
    }
  }
  return true;
}

}  // namespace dyad::detail
