#pragma once

#include <loops/plan/shape_info.h>

namespace dyad::detail {

// Whether some byte belongs to both arrays, which are not empty. a's first element lies `distance` bytes
// after b's. The search takes no longer than a pass over the arrays would, and says yes if that is not
// enough.
bool share_elements(const ShapeRef& a, const ShapeRef& b, int64_t distance);

}  // namespace dyad::detail
