#pragma once

#include <dyad/any_array.h>

namespace dyad::detail {

// Allocates the unset elements of a new contiguous array, or throws a dyad::Error that describes it.
AnyArray::Owner allocate_elements(DType type, Extents shape, Device device);

}  // namespace dyad::detail
