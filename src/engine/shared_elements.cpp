#include "engine/shared_elements.h"

#include <loops/plan/overlap.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

namespace dyad::detail {
namespace {

// Walk up from a's lowest byte and down from b's highest. The two walks meet if multiples of the arrays'
// strides add up to the gap between those bytes, give or take the size of an element. This class looks for
// such multiples.
class Search {
 public:
  Search(const ShapeRef& a, const ShapeRef& b)
      : slack_(size_of(a.type) + size_of(b.type) - 2),
        tries_left_(std::max<int64_t>(a.length + b.length / 2, 1 << 16)) {
    std::map<int64_t, int64_t> most_steps;  // by stride
    for (const ShapeRef* array : {&a, &b}) {
      for (int axis = 0; axis < array->rank; ++axis) {
        if (array->extents[axis] > 1 && array->strides[axis] != 0)
          most_steps[absolute(array->strides[axis]) * size_of(array->type)] += array->extents[axis] - 1;
      }
    }
    for (const auto& [stride, steps] : most_steps) {
      const Level below = levels_.empty() ? Level{} : levels_.back();
      levels_.push_back({stride, steps, below.reach + stride * steps, std::gcd(below.divisor, stride)});
    }
  }

  bool can_cover(int64_t gap) { return can_cover(gap, levels_.size()); }

 private:
  // The last two members also count the levels below, which have smaller strides.
  struct Level {
    int64_t stride, most_steps, reach, divisor;
  };

  bool can_cover(int64_t gap, size_t levels) {
    if (gap <= slack_ || --tries_left_ < 0) return true;
    if (levels == 0 || gap % levels_[levels - 1].divisor > slack_) return false;
    const Level& top = levels_[levels - 1];
    const int64_t reach_below = top.reach - top.stride * top.most_steps + slack_;
    for (int64_t steps = std::min(top.most_steps, gap / top.stride); steps >= 0; --steps) {
      const int64_t rest = gap - steps * top.stride;
      if (rest > reach_below) break;
      if (can_cover(rest, levels - 1)) return true;
    }
    return false;
  }

  int64_t slack_, tries_left_;
  std::vector<Level> levels_;
};

}  // namespace

bool share_elements(const ShapeRef& a, const ShapeRef& b, int64_t distance) {
  return spans_meet(a, b, distance) && Search(a, b).can_cover(b.high - 1 - (distance + a.low));
}

}  // namespace dyad::detail
