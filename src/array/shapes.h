// The rules for the shapes of new arrays. Each function throws dyad::Error.
#pragma once

#include <dyad/any_calls.h>

namespace dyad::detail {

// Gives "x" or "y" in a call of up to two inputs, and otherwise "input 3" or the like.
std::string input_name(size_t index, size_t count);

// Gives the size of a contiguous array, and refuses a shape that no array can have.
size_t bytes_for(DType type, Extents extents);

// Allocates an array of the shape that the inputs broadcast to. It has Fortran order if some input does and
// none has C order. A null input stands for a number.
AnyArray allocate_result(DType type, std::span<const AnyArray* const> inputs, const CallOptions& options);

}  // namespace dyad::detail
